//! The descriptions of models, migrations, settings, controllers and templates.

use insta::assert_snapshot;

use super::{described, file, summarized};

#[test]
fn a_model_has_its_table_and_relations() {
    assert_snapshot!(described(r#"
--- Book.php
<?php
class Book extends Entity {
    protected $table = 'volumes';
    protected $fillable = ['name', 'blurb'];
    public function pages() { return $this->hasMany(Page::class); }
    public function getUrl() {}
}
--- Owner.java
@Entity @Table(name = "owners")
class Owner {
    @Column(name = "city")
    private String city;
    @OneToMany
    private List<Pet> pets = new ArrayList<>();
    public String getCity() { return city; }
}
--- models.py
class Ping(models.Model):
    check = models.ForeignKey(Check, models.CASCADE)
    created = models.DateTimeField()
    class Meta:
        db_table = "pings"
--- story.rb
class Story < ApplicationRecord
  belongs_to :author
  has_many :comments, dependent: :destroy
  def score; end
end
"#), @"
    Book.php: Model `Book` in table `volumes`, related to `pages`. Fields `name` and `blurb`. Method `getUrl`.
    Owner.java: Model `Owner` in table `owners`, related to `pets`. Field `city`.
    models.py: Model `Ping` in table `pings`, related to `check`. Field `created`.
    story.rb: Model `Story`, related to `author` and `comments`. Method `score`.
    ");
}

#[test]
fn a_migration_has_its_change_and_not_its_undoing() {
    assert_snapshot!(described(r#"
--- 1_a.rb
class A < ActiveRecord::Migration[7.0]
  def change
    add_column :users, :email, :string
    create_table(:votes) { |t| t.integer :score }
  end
end
--- 2_b.php
<?php
return new class extends Migration {
    public function up() { Schema::table('books', function ($table) { $table->string('slug'); }); }
    public function down() { Schema::drop('books'); }
};
--- 3_C.cs
class C : Migration {
    void Up(MigrationBuilder b) { b.AddColumn<string>(name: "Zip", table: "Orders"); }
}
--- 4_d.php
<?php
class D extends AbstractMigration { function up() { $this->addSql('ALTER TABLE posts ADD a INT'); } }
"#), @"
    1_a.rb: Database migration: operations `add_column users.email` and `create_table votes`. Column `score`.
    2_b.php: Database migration: operation `alter books`. Column `slug`.
    3_C.cs: Database migration: operation `AddColumn Orders.Zip`.
    4_d.php: Database migration: operation `alter table posts`.
    ");
}

#[test]
fn settings_have_their_keys_and_never_their_values() {
    assert_snapshot!(described(r#"
--- MailOptions.cs
public class MailOptions {
    public string Host { get; set; } = "hunter2";
    [Range(1, 9)]
    public Dictionary<string, int> Ports { get; init; }
}
--- cache.php
<?php
return ['default' => 'hunter2', 'stores' => ['file' => 1]];
--- config.py
class Settings(BaseSettings):
    database_url: str = "hunter2"
    debug = False
--- production.rb
Rails.application.configure do
  config.force_ssl = true
  login "hunter2"
end
--- state.rs
pub enum State { Open, #[default] Paid(u8), Sent { on: Date } }
"#), @"
    MailOptions.cs: Class `MailOptions`, with keys `Host` and `Ports`.
    cache.php: Keys `default` and `stores`.
    config.py: Class `Settings` based on `BaseSettings`, with keys `database_url` and `debug`.
    production.rb: Sets `force_ssl`. Calls `login`.
    state.rs: Enum `State`, with cases `Open`, `Paid` and `Sent`.
    ");
}

#[test]
fn a_template_has_its_heading_and_its_base() {
    assert_snapshot!(described(r#"
--- Cart.razor
@page "/cart"
<h3>Your <b>cart</b> @if (Size > 1) { }</h3>
@code { [Parameter] public int Size { get; set; } }
--- Login.cshtml
@model Shop.LoginModel
@{ ViewData["Title"] = "Log in"; }
<h2>@ViewData["Title"]</h2><input asp-for="Input.Email" />
--- _row.html.erb
<%# locals: (story:) %>
<td><%= story.title %> was sent by <%= link_to "a user", story.user %></td>
--- edit.blade.php
@extends('layouts.simple')
@section('body')<h1>{{ trans('books.edit') }}</h1>@include('books.form')@stop
--- help.twig
<h2>Paying</h2><h3>By card</h3><h2>Returns</h2>
--- index.html.haml
%h1= t('.welcome')
= f.text_field :name
--- list.html
{% extends "base.html" %}{% block title %}{% trans "Checks" %} - {{ site }}{% endblock %}
--- new.html
<html th:replace="~{layout :: page}"><h2>New pet</h2><input th:field="*{name}" />
"#), @r#"
    Cart.razor: Page "Your cart" for `/cart`: parameter `Size`.
    Login.cshtml: Template "Log in": model `LoginModel`. Field `Email`.
    _row.html.erb: Template: parameter `story`. Shows "was sent by a user".
    edit.blade.php: Template "books.edit" extending `layouts.simple`: includes `books.form`.
    help.twig: Template. Covers "Paying" and "Returns". Shows "By card".
    index.html.haml: Template "welcome": field `name`.
    list.html: Template "Checks" extending `base.html`.
    new.html: Template "New pet" extending `layout`: field `name`.
    "#);
}

#[test]
fn markup_and_rulers_are_not_quoted() {
    assert_snapshot!(described("
--- api.ts
// Core API ------------------------------------------------------------

export { reactive } from './reactive'
--- guide.md

---
title: First steps
layout: page
---
From nothing to a cup of tea.
--- index.rst
Kettle |version|
================

This is release |release|, which boils water.
"), @"
    api.ts: Core API. Re-exports `reactive`.
    guide.md: First steps. From nothing to a cup of tea.
    index.rst: Kettle. This is release, which boils water.
    ");
}

#[test]
fn a_summary_says_what_its_files_are_for() {
    assert_snapshot!(summarized(r#"
--- app/controllers/home_controller.rb
class HomeController < ApplicationController
  def newest; end
end
--- app/controllers/login_controller.rb
# Signs users in and out.
class LoginController < ApplicationController; end
--- app/views/login/index.html.erb
<h1>Welcome back</h1>
--- app/views/login/reset.html.erb
<h1>Choose a new password</h1>
"#), @r#"
    app/controllers/: Request handlers: `home_controller` (`newest`) and `login_controller` (signs users in and out).
    app/views/login/: Templates `index` ("Welcome back") and `reset` ("Choose a new password").
    app/views/: In `login/`: templates `index` ("Welcome back") and `reset` ("Choose a new password").
    app/: Holds `controllers/` and `views/`.
    ./: In `app/`: holds `controllers/` and `views/`.
    "#);
}

#[test]
fn the_blocks_of_an_angular_template_are_not_among_its_phrases() {
    let text =
        "<div>\n@if (notes()) {\n<p>Your notes</p>\n} @else {\n<p>Nothing yet</p>\n}\n</div>\n";
    let description = file("notes.component.html", text).description;
    assert!(description.ends_with("shows \"Your notes\" and \"Nothing yet\"."), "{description}");
}
