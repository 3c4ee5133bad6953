// Package openapi holds the API's OpenAPI 3 document, which is generated from the handlers' comments.
package openapi

import _ "embed" // for the document

//go:generate go run ./generate

// Document is the OpenAPI document, as JSON.
//
//go:embed openapi.json
var Document []byte
