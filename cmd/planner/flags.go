package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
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
	return &client.Client{URL: f.Server, Token: f.Token, Cluster: f.Cluster, HTTP: &http.Client{Timeout: api.RequestTimeout + 30*time.Second}}
}

// readFile reads a file, or standard input for "-". It stops just past the size that a document may have.
func readFile(t *terminal, path string) ([]byte, error) {
	source := t.stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		source = file
	}
	return io.ReadAll(io.LimitReader(source, document.MaxJSONBytes+1))
}

// readDocument decodes a YAML or JSON file.
func readDocument[T any](t *terminal, path string) (*T, error) {
	data, err := readFile(t, path)
	if err != nil {
		return nil, err
	}
	value := new(T)
	if err := document.Decode(data, value); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return value, nil
}
