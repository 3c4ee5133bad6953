package api

import (
	"embed"
	"net/http"

	chimiddleware "github.com/go-chi/chi/v5/middleware"
	"github.com/swaggest/swgui/v5emb"

	"planner/openapi"
)

// The library's own page needs inline script, so we serve ours, with the library's assets.
//
//go:embed docs
var docsFiles embed.FS

// docsPolicy matters since people type their token into the page.
const docsPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; " +
	"form-action 'none'; frame-ancestors 'none'; base-uri 'none'"

func (s *server) docsRoutes() {
	s.public("GET /openapi.json", func(w http.ResponseWriter, _ *http.Request) error {
		write(w, http.StatusOK, "application/json", openapi.Document)
		return nil
	})
	docs := s.router.With(chimiddleware.SetHeader("Content-Security-Policy", docsPolicy))
	for path, file := range map[string]string{"/docs": "docs/page.html", "/docs/": "docs/page.html", "/docs/start.js": "docs/start.js"} {
		docs.Get(path, func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, docsFiles, file) })
	}
	docs.Method(http.MethodGet, "/docs/{asset}", v5emb.New("planner", "/openapi.json", "/docs/"))
}
