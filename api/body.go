package api

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"

	"planner/internal/admission"
	"planner/planner"
	"planner/planner/document"
)

// readBody reads a request's body. A large one first needs a place among the heavy requests.
func readBody(r *http.Request) ([]byte, error) {
	// A caller that is still sending sees a reset connection, and not the refusal, unless its body is taken.
	refuse := func(err error) ([]byte, error) {
		_, _ = io.CopyN(io.Discard, r.Body, 2*document.MaxJSONBytes) // the refusal stands however this ends
		return nil, err
	}
	if r.ContentLength > 2*document.MaxJSONBytes {
		return nil, errTooLarge
	}
	if r.ContentLength > document.MaxJSONBytes {
		return refuse(errTooLarge)
	}
	var body bytes.Buffer
	_, err := io.CopyN(&body, r.Body, admission.HeavyBytes+1)
	if err == nil {
		if err := admission.Heavy(r.Context()); err != nil {
			return refuse(err)
		}
		body.Grow(int(max(r.ContentLength, 0)))
		if _, err = io.CopyN(&body, r.Body, int64(document.MaxJSONBytes+1-body.Len())); err == nil {
			return refuse(errTooLarge)
		}
	}
	if !errors.Is(err, io.EOF) {
		return nil, planner.Invalidf("", "the body could not be read: %v", err)
	}
	return body.Bytes(), nil
}

// decode reads a body that is required.
func decode[T any](r *http.Request, into *T) error {
	body, err := readBody(r)
	if err != nil {
		return err
	}
	return decodeBody(r, body, into)
}

// decodeOptional reads a body that may be left out.
func decodeOptional[T any](r *http.Request, into *T) error {
	body, err := readBody(r)
	if err != nil || len(body) == 0 {
		return err
	}
	return decodeBody(r, body, into)
}

// decodeBody takes YAML only where it is declared: curl -d drops line breaks, after which YAML can mean something else.
func decodeBody[T any](r *http.Request, body []byte, into *T) error {
	if strings.Contains(strings.ToLower(r.Header.Get("Content-Type")), "yaml") {
		return document.Decode(body, into)
	}
	err := document.DecodeJSON(body, into)
	if bad, ok := errors.AsType[planner.Invalid](err); ok && strings.HasPrefix(bad[0].Message, "not valid JSON") {
		bad[0].Message += "; for YAML, send Content-Type: application/yaml, and use curl --data-binary"
	}
	return err
}

// respond writes a value as JSON.
func respond[T any](w http.ResponseWriter, status int, value T) error {
	text, err := document.JSON(value)
	if err == nil {
		write(w, status, "application/json", append(text, '\n'))
	}
	return err
}

func write(w http.ResponseWriter, status int, contentType string, body []byte) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	_, _ = w.Write(body) // a caller that has hung up cannot be told
}

func createdOr200(created bool) int {
	if created {
		return http.StatusCreated
	}
	return http.StatusOK
}

func noContent(w http.ResponseWriter, err error) error {
	if err == nil {
		w.WriteHeader(http.StatusNoContent)
	}
	return err
}
