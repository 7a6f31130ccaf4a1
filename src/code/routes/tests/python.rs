use super::check;

#[test]
fn flask_registers_blueprints_in_a_factory() {
    let app = r#"
--- app/__init__.py
from flask import Flask
def create_app():
    app = Flask(__name__)
    from app.auth import bp as auth
    from app import api
    app.register_blueprint(auth, url_prefix="/auth")
    app.register_blueprint(api.bp)
    return app
--- app/auth/__init__.py
from flask import Blueprint
bp = Blueprint("auth", __name__, url_prefix="/replaced")
--- app/auth/views.py
from app.auth import bp
@bp.route("/login", methods=["GET", "POST"])
@login_required
def login(): ...
@bp.delete("/keys/<int:id>")
def revoke(id): ...
--- app/api.py
from flask import Blueprint
from flask_restful import Api, Resource
bp = Blueprint("api", __name__, url_prefix="/api")
class Note(Resource):
    def get(self): ...
    def put(self): ...
Api(bp).add_resource(Note, "/notes/<path:name>")
"#;
    check(
        app,
        "
        GET /auth/login login
        POST /auth/login login
        DELETE /auth/keys/{id} revoke
        GET /api/notes/{name} Note::get
        PUT /api/notes/{name} Note::put",
    );
}

#[test]
fn fastapi_reads_a_prefix_from_settings_and_marks_one_that_a_branch_changes() {
    let app = r#"
--- app/config.py
class Settings(BaseSettings):
    API: str = "/api/v1"
settings = Settings()
--- app/main.py
from fastapi import FastAPI
from app import items
from app.config import settings
app = FastAPI()
app.include_router(items.router, prefix=settings.API)
debug = "/debug"
if settings.HIDDEN:
    debug = "/_debug"
@app.api_route(f"{debug}/vars", methods=["GET", "PUT"])
def variables(): ...
--- app/items.py
from fastapi import APIRouter
class Guarded(APIRouter): ...
router = Guarded(prefix="/items")
@router.get("/")
async def index(): ...
class Items:
    @router.patch("/{id}")
    async def update(self, id): ...
"#;
    check(
        app,
        "
        GET /api/v1/items/ index
        PATCH /api/v1/items/{id} Items::update
        GET /{?debug}/vars variables
        PUT /{?debug}/vars variables",
    );
}

#[test]
fn django_includes_tables_and_the_rest_frameworks_routers() {
    let app = r#"
--- site_/__init__.py
--- site_/settings.py
ROOT_URLCONF = "site_.urls"
--- site_/urls.py
from django.contrib import admin
from django.urls import include, path, re_path
from shop import views
urlpatterns = [path("admin/", admin.site.urls), path("shop/", include("shop.urls"))]
urlpatterns += [re_path(r"^page/(?P<slug>[\w-]+)/$", views.page)]
--- shop/__init__.py
--- shop/urls.py
from django.urls import include, path
from rest_framework.routers import SimpleRouter
from . import views
router = SimpleRouter()
router.register(r"orders", views.Orders)
urlpatterns = [
    path("<int:pk>/", include([path("edit/", views.Edit.as_view()), path("buy/", views.buy)])),
    path("api/", include(router.urls)),
]
--- shop/views.py
from django.views import generic
from rest_framework import mixins, viewsets
def page(request): ...
@require_POST
def buy(request): ...
class Edit(generic.UpdateView):
    def post(self): ...
class Orders(mixins.ListModelMixin, viewsets.GenericViewSet):
    lookup_field = "number"
    def destroy(self): ...
    @action(detail=True, methods=["post"], url_path="pay-now")
    def pay(self): ...
--- plugin/urls.py
from django.urls import path
urlpatterns = [path("hook/", hook)]
"#;
    check(
        app,
        "
        ANY /admin/* django.contrib.admin.site.urls
        ANY /page/{slug}/ page
        GET /shop/{pk}/edit/ Edit
        POST /shop/{pk}/edit/ Edit::post
        POST /shop/{pk}/buy/ buy
        GET /shop/api/orders/ Orders::list
        DELETE /shop/api/orders/{number}/ Orders::destroy
        POST /shop/api/orders/{number}/pay-now/ Orders::pay
        ANY /{?}/hook/ hook",
    );
}

#[test]
fn a_setting_has_its_default_value() {
    let app = r#"
--- settings.py
ROOT_URLCONF = "urls"
BASE = os.getenv("BASE", "app/")
--- urls.py
from django.conf import settings
from django.urls import path
prefix = ""
if settings.SITE:
    prefix = f"{settings.SITE}/"
urlpatterns = [path(f"{prefix}{settings.BASE}home", home)]
"#;
    check(app, "ANY /app/home home");
}

#[test]
fn django_includes_a_module_that_comes_with_its_apps_name() {
    let app = "
--- settings.py
ROOT_URLCONF = 'urls'
--- urls.py
from django.urls import include, path
urlpatterns = [path('shop/', include(('shop.urls', 'shop'), namespace='shop'))]
--- shop/urls.py
from django.urls import path
def cart(request): ...
urlpatterns = [path('cart/', cart)]
";
    check(app, "ANY /shop/cart/ cart");
}
