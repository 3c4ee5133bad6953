// Command generate writes openapi.json. swag reads the handlers' comments into Swagger 2, and kin-openapi converts that.
// What every operation shares is added here, so that the comments need not repeat it.
package main

import (
	"context"
	"encoding/json"
	"io"
	"log"
	"os"
	"regexp"
	"strings"

	"github.com/getkin/kin-openapi/openapi2"
	"github.com/getkin/kin-openapi/openapi2conv"
	"github.com/getkin/kin-openapi/openapi3"
	"github.com/go-openapi/spec"
	"github.com/swaggo/swag"
)

func main() {
	if err := generate(); err != nil {
		log.Fatal(err)
	}
}

func generate() error {
	parser := swag.New(swag.SetDebugger(log.New(io.Discard, "", 0)), swag.SetStrict(true), swag.SetUseStructName(true))
	parser.RequiredByDefault = true
	if err := parser.ParseAPIMultiSearchDir([]string{"../api", "../planner", "../storage", "../internal/service"}, "server.go", 100); err != nil {
		return err
	}
	swagger := parser.GetSwagger()
	swagger.Consumes, swagger.Produces = []string{"application/json", "application/yaml"}, []string{"application/json"}
	for path, item := range swagger.Paths.Paths {
		item.Parameters = pathParameters(path)
		swagger.Paths.Paths[path] = item
	}
	document, err := convert(swagger)
	if err != nil {
		return err
	}
	addShared(document)
	if err := document.Validate(context.Background()); err != nil {
		return err
	}
	text, err := json.MarshalIndent(document, "", " ")
	if err != nil {
		return err
	}
	return os.WriteFile("openapi.json", append(text, '\n'), 0o644)
}

var (
	placeholder  = regexp.MustCompile(`\{(\w+)\}`)
	descriptions = map[string]string{
		"cluster": "A configured cluster; default always exists",
		"topic":   "The topic's name",
		"group":   "The Kafka group id, percent-encoded",
		"version": "A number, latest or approved",
	}
)

func pathParameters(path string) (parameters []spec.Parameter) {
	for _, match := range placeholder.FindAllStringSubmatch(path, -1) {
		parameters = append(parameters, *spec.PathParam(match[1]).Typed("string", "").WithDescription(descriptions[match[1]]))
	}
	return parameters
}

func convert(swagger *spec.Swagger) (*openapi3.T, error) {
	text, err := json.Marshal(swagger)
	if err != nil {
		return nil, err
	}
	var v2 openapi2.T
	if err := json.Unmarshal(text, &v2); err != nil {
		return nil, err
	}
	return openapi2conv.ToV3(&v2)
}

func addShared(document *openapi3.T) {
	document.Info.Contact = nil
	document.Components.SecuritySchemes = openapi3.SecuritySchemes{
		"token": {Value: openapi3.NewSecurityScheme().WithType("http").WithScheme("bearer").WithDescription("Needed when the service has tokens")},
	}
	schema := openapi3.NewSchemaRef("#/components/schemas/Problem", document.Components.Schemas["Problem"].Value)
	problem := openapi3.NewResponse().WithDescription("What went wrong").
		WithContent(openapi3.NewContentWithSchemaRef(schema, []string{"application/problem+json"}))
	for path, item := range document.Paths.Map() {
		for _, operation := range item.Operations() {
			operation.Responses.Set("default", &openapi3.ResponseRef{Value: problem})
			if strings.HasPrefix(path, "/v1/") {
				operation.Security = &openapi3.SecurityRequirements{{"token": {}}, {}}
			}
		}
	}
}
