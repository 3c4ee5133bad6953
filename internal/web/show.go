package web

import (
	"bytes"
	"embed"
	"html/template"
	"net/http"
	"path"
	"strings"
	"sync"

	"github.com/go-chi/chi/v5"

	"planner/api"
	"planner/internal/access"
)

//go:embed templates static
var files embed.FS

// templates has, for each file under templates/pages, that page within the layout.
var templates = sync.OnceValue(func() map[string]*template.Template {
	shared := template.Must(template.New("").Funcs(formats).ParseFS(files, "templates/*.html"))
	entries, _ := files.ReadDir("templates/pages") // it is embedded
	pages := map[string]*template.Template{}
	for _, entry := range entries {
		page := template.Must(template.Must(shared.Clone()).ParseFS(files, path.Join("templates/pages", entry.Name())))
		pages[strings.TrimSuffix(entry.Name(), ".html")] = page
	}
	return pages
})

// frame is what the layout is given.
type frame[T any] struct {
	Page string
	// Caller is nil unless someone has signed in.
	Caller *access.Caller
	Body   T
}

// show writes a page, or nothing if it cannot be completed.
func show[T any](s *site, w http.ResponseWriter, r *http.Request, status int, page string, body T) error {
	f := frame[T]{Page: page, Body: body}
	if caller := access.From(r.Context()); s.tokens.Required() && caller.Name != "" {
		f.Caller = &caller
	}
	var text bytes.Buffer
	if err := templates()[page].ExecuteTemplate(&text, "layout", f); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_, _ = text.WriteTo(w) // a caller that has hung up cannot be told
	return nil
}

func (s *site) fail(w http.ResponseWriter, r *http.Request, err error) {
	problem := api.Explain(s.log, w, r, err)
	if show(s, w, r, problem.Status, "problem", problem) != nil {
		http.Error(w, problem.Detail, problem.Status)
	}
}

func serveStatic(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "max-age=300")
	http.ServeFileFS(w, r, files, "static/"+chi.URLParam(r, "file"))
}
