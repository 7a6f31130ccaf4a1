use super::check;

#[test]
fn spring_joins_settings_classes_interfaces_and_constants() {
    let app = r#"
--- src/main/resources/application.yml
server:
  servlet:
    context-path: /shop
api.version: v2
--- src/main/java/shop/Paths.java
package shop;
public class Paths { public static final String API = "/api/${api.version}"; }
--- src/main/java/shop/OrdersApi.java
package shop;
import org.springframework.web.bind.annotation.*;
@RequestMapping(Paths.API + "/orders")
interface OrdersApi { @GetMapping({"", "/{id:\\d+}"}) Order show(long id); }
--- src/main/java/shop/Orders.java
package shop;
import org.springframework.web.bind.annotation.*;
@RestController
class Orders implements OrdersApi {
    public Order show(long id) { return null; }
    @RequestMapping(value = "${pay.path}", method = RequestMethod.POST) void pay() {}
}
--- src/main/kotlin/shop/Carts.kt
package shop
import org.springframework.web.bind.annotation.*
const val CARTS = "carts"
@RestController
@RequestMapping(value = ["/$CARTS"], produces = [JSON])
class Carts(private val store: Store) {
    @DeleteMapping("{id}")
    fun clear(@PathVariable id: Long) {}
}
"#;
    check(
        app,
        "
        GET /shop/api/v2/orders Orders::show
        GET /shop/api/v2/orders/{id} Orders::show
        POST /shop/api/v2/orders/{?pay.path} Orders::pay
        DELETE /shop/carts/{id} Carts::clear",
    );
}

#[test]
fn aspnet_has_attributes_conventions_minimal_apis_and_pages() {
    let app = r#"
--- Web/Program.cs
var app = WebApplication.CreateBuilder(args).Build();
app.MapControllerRoute(name: "default", pattern: "{controller=Home}/{action=Index}/{id?}");
app.MapGroup("/todos").RequireAuthorization().MapTodos();
--- Web/Todos.cs
public static class Todos {
    const string Key = "id";
    public static void MapTodos(this RouteGroupBuilder group) { group.MapPut($"/{{{Key}:int}}", Update); }
    static void Update(int id) {}
}
--- Web/Controllers.cs
[Route("api/[controller]")]
public abstract class Api : ControllerBase {}
public class OrdersController : Api {
    [HttpGet] public void List() {}
    [HttpPost("{id}/[action]")] public void PayAsync(int id) {}
    [HttpDelete, Route("~/purge")] public void Purge() {}
    [NonAction] public void Helper() {}
}
public class HomeController : Controller { public void Index() {} private void Hidden() {} }
--- Web/Pages/Basket/Index.cshtml
@page "{id:int}"
--- Web/Pages/Basket/Index.cshtml.cs
public class IndexModel : PageModel { public void OnPostAsync() {} }
"#;
    check(
        app,
        "
        PUT /todos/{id} Todos::Update
        GET /api/Orders OrdersController::List
        POST /api/Orders/{id}/Pay OrdersController::PayAsync
        DELETE /purge OrdersController::Purge
        ANY / HomeController::Index
        ANY /Home HomeController::Index
        ANY /Home/Index/{id} HomeController::Index
        GET /Basket/{id} Index
        GET /Basket/Index/{id} Index
        POST /Basket/{id} IndexModel::OnPostAsync
        POST /Basket/Index/{id} IndexModel::OnPostAsync",
    );
}

#[test]
fn net_http_strips_prefixes() {
    let app = r#"
--- main.go
package main
import "net/http"
type server struct{ mux *http.ServeMux }
func (s *server) show(w http.ResponseWriter, r *http.Request) {}
func (s *server) routes() { s.mux.HandleFunc("GET /items/{id}", s.show) }
func main() {
	s := &server{mux: http.NewServeMux()}
	s.routes()
	http.Handle("/v1/", http.StripPrefix("/v1", logged(s.mux)))
	http.HandleFunc("example.org/{$}", home)
}
"#;
    check(app, "GET /v1/items/{id} server::show\nANY / home");
}

#[test]
fn chi_mounts_the_routers_that_other_packages_return() {
    let app = r#"
--- go.mod
module shop
--- main.go
package main
import ("github.com/go-chi/chi/v5"; "shop/users")
func main() {
	r := chi.NewRouter()
	r.Route("/api", func(r chi.Router) {
		r.Mount(users.Prefix, users.New().Routes())
		r.With(auth).Method(http.MethodPut, "/flags", flags)
	})
}
--- users/users.go
package users
import "github.com/go-chi/chi/v5"
const Prefix = "/users"
type Resource struct{}
func New() *Resource { return &Resource{} }
func (rs *Resource) list() {}
func (rs *Resource) Routes() chi.Router {
	r := chi.NewRouter()
	r.Group(func(r chi.Router) { r.Get("/", rs.list) })
	return r
}
"#;
    check(app, "GET /api/users Resource::list\nPUT /api/flags flags");
}

#[test]
fn gin_passes_groups_on_even_through_an_interface() {
    let app = r#"
--- main.go
package main
import "github.com/gin-gonic/gin"
func main() {
	r := gin.Default()
	v1 := r.Group("/v1")
	{
		notes(v1.Group("notes"))
		for _, module := range modules() { module.Register(v1) }
	}
}
func notes(g *gin.RouterGroup) { g.GET("", list); g.POST("/:id/*action", auth, act()) }
func list(c *gin.Context) {}
func act() gin.HandlerFunc { return func(c *gin.Context) {} }
--- tags.go
package main
import "github.com/gin-gonic/gin"
type Tags struct{}
func (t Tags) Register(g *gin.RouterGroup) { g.DELETE("/tags", t.clear) }
func (t Tags) clear(c *gin.Context) {}
"#;
    check(app, "GET /v1/notes list\nPOST /v1/notes/{id}/{action} act\nDELETE /v1/tags Tags::clear");
}

#[test]
fn echo_has_the_handler_before_the_middleware() {
    let app = r#"
--- main.go
package main
import "github.com/labstack/echo/v4"
func main() {
	e := echo.New()
	e.Static("/assets", "public")
	notes(e.Group("/v1", auth))
}
func notes(g *echo.Group) {
	g.GET("/notes/:id", show, auth)
	g.Any("/files/*", show)
	g.Match([]string{"PUT", "PATCH"}, ".json", show, auth)
}
func show(c echo.Context) error { return nil }
func auth(next echo.HandlerFunc) echo.HandlerFunc { return next }
"#;
    let expected = "GET /assets* Static
        GET /v1/notes/{id} show
        ANY /v1/files/* show
        PUT /v1.json show
        PATCH /v1.json show";
    check(app, expected);
}

#[test]
fn axum_nests_and_merges() {
    let app = r#"
--- Cargo.toml
[package]
name = "shop"
--- src/main.rs
use axum::{Router, routing::get};
mod users;
const API: &str = "/api";
fn main() {
    let mut app = Router::new().route("/", get(|| async { reqwest::get("/no").await }));
    app = app.nest(&format!("{API}/v1"), Router::new().merge(users::router())).with_state(());
}
#[cfg(test)]
mod tests { fn app() -> Router { Router::new().route("/test", get(h)) } }
--- src/users.rs
use axum::{Router, routing};
pub fn router() -> Router { Router::new().route("/users/:id", routing::get(show).delete(remove)) }
async fn show() {}
async fn remove() {}
"#;
    check(app, "GET /\nGET /api/v1/users/{id} show\nDELETE /api/v1/users/{id} remove");
}

#[test]
fn aspnet_attributes_may_be_the_projects_own() {
    let app = r#"
--- Attributes.cs
public class VersionedAttribute : Attribute, IRouteTemplateProvider {
    public VersionedAttribute(int version, string name) { Template = $"api/v{version}/{name}"; }
    public string Template { get; }
}
public class V3Attribute : VersionedAttribute {
    public V3Attribute(string name = "[controller]") : base(3, name) {}
}
public class PutByIdAttribute : HttpPutAttribute { public PutByIdAttribute() : base("{id:int}") {} }
public class GetByIdAttribute : Attribute, IActionHttpMethodProvider, IRouteTemplateProvider {
    public IEnumerable<string> HttpMethods => new[] { "GET" };
    public string Template => "{id:int}";
}
--- Rest.cs
public abstract class Rest : Controller {
    [GetById] public virtual void Show(int id) {}
    [PutById] public virtual void Update(int id) {}
}
--- TagController.cs
[V3]
public class TagController : Rest { public override void Update(int id) {} }
"#;
    check(app, "GET /api/v3/Tag/{id} Rest::Show\nPUT /api/v3/Tag/{id} TagController::Update");
}

#[test]
fn a_router_that_may_be_nested_below_a_setting_is_also_at_the_root() {
    let app = r#"
--- Cargo.toml
[package]
name = "shop"
--- src/main.rs
use axum::{Router, routing::get};
mod me { pub async fn get() {} }
fn app(base: &str) -> Router {
    let routes = Router::new().route("/me", get(me::get));
    if base.is_empty() { routes } else { Router::new().nest(base, routes) }
}
"#;
    check(app, "GET /me me::get");
}

#[test]
fn a_spring_controller_whose_mappings_are_generated_is_reported() {
    let project = crate::testing::project(
        "
--- Pets.java
import org.springframework.web.bind.annotation.RestController;
@RestController
class Pets implements PetsApi { public void list() {} }
",
    );
    let code = crate::code::Code::new(&project);
    assert!(code.endpoints().is_empty());
    assert_eq!(
        Vec::from_iter(code.routes().unfinished.iter().map(|it| it.as_str())),
        ["Pets.java"]
    );
}
