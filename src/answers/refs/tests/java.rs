use super::refs;

const SHOP: &str = "
--- shop/Row.java
package shop;
public abstract class Row<T> {
    public abstract void save();
    public T self() { return null; }
}
--- shop/Order.java
package shop;
public class Order extends Row<Order> {
    public Order(int id) {}
    public Order(String name) { this(1); }
    public void save() {}
    public void add(int count) {}
    public void add(Order other) {}
}
--- web/Page.java
package web;
import java.util.List;
import shop.Order;
import shop.Row;
class Page {
    List<Order> orders;
    void show(Row<?> row, java.io.File file) {
        orders.get(0).add(1);
        new Order(\"a\").self().add(new Order(2));
        orders.forEach(it -> it.save());
        row.save();
        file.save();
        Library.make().save(); // order.save()
    }
}
";

#[test]
fn arguments_choose_among_overloads() {
    assert_eq!(refs(SHOP, "Order::add"), "web/Page.java:8:call\nweb/Page.java:9:call");
    assert_eq!(
        refs(SHOP, "Order::Order"),
        "shop/Order.java:4:call web/Page.java:9:call\nweb/Page.java:9:call"
    );
}

#[test]
fn a_receiver_of_another_type_is_no_hit_and_an_unknown_one_is_uncertain() {
    assert_eq!(
        refs(SHOP, "Order::save"),
        "web/Page.java:10:call web/Page.java:11:call? web/Page.java:13:call?"
    );
}

#[test]
fn an_override_implements_the_method() {
    assert_eq!(
        refs(SHOP, "Row::save"),
        "shop/Order.java:5:implements web/Page.java:11:call web/Page.java:13:call?"
    );
}

#[test]
fn a_type_is_extended_imported_and_named() {
    assert_eq!(
        refs(SHOP, "Row"),
        "shop/Order.java:2:extends web/Page.java:4:import web/Page.java:7:type"
    );
}

const MONEY: &str = "
--- shop/Money.java
package shop;
public class Money {
    public static class Coin { public void flip() {} }
    public static Coin of(long cents) {}
    public static Coin of(double euros) {}
    public static Coin of(Coin other) {}
}
--- web/Till.java
package web;
import shop.Money.Coin;
import static shop.Money.*;
class Till {
    void open(Coin coin) {
        coin.flip();
        of(1).flip();
        class Fake extends Coin {}
        of(new Fake());
    }
}
";

#[test]
fn imports_reach_nested_classes_and_static_members() {
    assert_eq!(refs(MONEY, "flip"), "web/Till.java:6:call web/Till.java:7:call");
}

#[test]
fn the_narrowest_overload_is_meant_and_a_local_class_is_its_base() {
    assert_eq!(refs(MONEY, "Money.of"), "web/Till.java:7:call\n\nweb/Till.java:9:call");
}

#[test]
fn a_method_hides_that_of_a_base_with_the_same_simple_name() {
    let fixture = "
--- Api.java
interface Api { interface Request {
    int size();
    void size(int size); } }
--- Http.java
class Http {
    static class Request implements Api.Request {
        public int size() { return 0; }
        public void size(int size) {}
    }
    int read(Request request) { return request.size(); }
}
";
    assert_eq!(refs(fixture, "Api.Request.size"), "Http.java:3:implements\nHttp.java:4:implements");
    assert_eq!(refs(fixture, "Http.Request.size"), "Http.java:6:call\n");
}
