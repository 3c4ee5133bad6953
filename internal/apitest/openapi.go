package apitest

import (
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"

	"planner/openapi"
)

// Document returns the OpenAPI document, made strict: a field that it does not list is a fault.
var Document = sync.OnceValues(func() (*openapi3.T, error) {
	document, err := openapi3.NewLoader().LoadFromData(openapi.Document)
	if err != nil {
		return nil, err
	}
	for _, schema := range document.Components.Schemas {
		if len(schema.Value.Properties) > 0 {
			schema.Value.AdditionalProperties.Has = new(false)
		}
	}
	return document, nil
})

// validate holds a response against its operation. A success under /v1/ must have one.
func validate(r *http.Request, response *Response) error {
	document, err := Document()
	if err != nil {
		return err
	}
	route := &routers.Route{Spec: document}
	for template, item := range document.Paths.Map() {
		if fits(template, r.URL.EscapedPath()) && item.GetOperation(r.Method) != nil {
			route.Operation = item.GetOperation(r.Method)
		}
	}
	if route.Operation == nil {
		if response.Status < http.StatusBadRequest && r.Method != http.MethodOptions && r.Method != http.MethodHead && strings.HasPrefix(r.URL.Path, "/v1/") {
			return routers.ErrPathNotFound
		}
		return nil
	}
	return openapi3filter.ValidateResponse(r.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: &openapi3filter.RequestValidationInput{Request: r, Route: route},
		Status:                 response.Status, Header: response.Header, Body: io.NopCloser(strings.NewReader(response.Body)),
		Options: &openapi3filter.Options{IncludeResponseStatus: true},
	})
}

func fits(template, path string) bool {
	want, got := strings.Split(template, "/"), strings.Split(path, "/")
	for i := 0; i < len(want) && len(want) == len(got); i++ {
		if want[i] != got[i] && !strings.HasPrefix(want[i], "{") {
			return false
		}
	}
	return len(want) == len(got)
}
