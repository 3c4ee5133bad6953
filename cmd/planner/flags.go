package main

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"planner/api"
	"planner/client"
	"planner/internal/render"
	"planner/planner/document"
)

// outputFlags choose how a command prints its answer.
type outputFlags struct {
	Output string `short:"o" enum:"table,json,markdown" default:"table" help:"One of table, json and markdown."`
}

// show prints an answer as JSON, or draws it for people.
func show[T any](t *terminal, flags outputFlags, answer T, draw func(*render.Page, T)) error {
	if flags.Output == "json" {
		text, err := document.PrettyJSON(answer)
		if err == nil {
			_, err = t.stdout.Write(text)
		}
		return err
	}
	page := &render.Page{Markdown: flags.Output == "markdown"}
	draw(page, answer)
	_, err := io.WriteString(t.stdout, page.String())
	return err
}

// serverFlags name the service that a command calls.
type serverFlags struct {
	Server  string `default:"http://localhost:8080" placeholder:"URL" help:"The service's address (default ${default})."`
	Token   string `help:"A token, where the service has tokens."`
	Cluster string `default:"default" help:"One of the service's clusters."`
}

func (f serverFlags) client() *client.Client {
	if !strings.Contains(f.Server, "://") {
		f.Server = "http://" + f.Server
	}
	return &client.Client{URL: f.Server, Token: strings.TrimSpace(f.Token), Cluster: f.Cluster, HTTP: &http.Client{Timeout: api.RequestTimeout + 30*time.Second}}
}

// refusedWith reports whether an error is the service's answer with this status.
func refusedWith(err error, status int) bool {
	refusal, ok := errors.AsType[*client.Error](err)
	return ok && refusal.Status == status
}
