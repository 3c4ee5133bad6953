// Package access decides who may call the service, and what each caller may do.
package access

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"planner/internal/secret"
)

// The ways in which a request is refused.
var (
	ErrUnauthenticated = errors.New("a valid token is required: send the header Authorization: Bearer TOKEN")
	ErrForbidden       = errors.New("forbidden")
)

// Role is what a token allows. Each role includes those before it.
type Role string

// The roles, weakest first.
const (
	Read    Role = "read"
	Write   Role = "write"
	Approve Role = "approve"
)

var roles = []Role{Read, Write, Approve}

// Caller is whoever made a request.
type Caller struct {
	Name string
	Role Role
}

// Can reports whether the caller has a role.
func (c Caller) Can(role Role) bool { return slices.Index(roles, c.Role) >= slices.Index(roles, role) }

// Need returns an error unless the caller has a role.
func (c Caller) Need(role Role) error {
	if !c.Can(role) {
		return fmt.Errorf("%w: this needs the %s role, and the token of %s has %s", ErrForbidden, role, c.Name, c.Role)
	}
	return nil
}

type callerKey struct{}

// With returns a context that carries the caller.
func With(ctx context.Context, c Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, c)
}

// From returns the context's caller. The zero Caller may do nothing.
func From(ctx context.Context) Caller {
	c, _ := ctx.Value(callerKey{}).(Caller)
	return c
}

// Token is one entry of the configuration's tokens.
type Token struct {
	Name   string       `yaml:"name"`
	Role   Role         `yaml:"role"`
	Secret secret.Value `yaml:"secret"`
}

// MinSecretLength keeps a token from being guessed.
const MinSecretLength = 16

// Tokens knows the callers. It holds only hashes of their secrets. With none, everyone may do everything.
type Tokens struct{ callers map[[sha256.Size]byte]Caller }

// Add accepts a secret as a caller's.
func (t *Tokens) Add(caller Caller, secret string) error {
	hash := sha256.Sum256([]byte(secret))
	switch other, taken := t.callers[hash]; {
	case strings.TrimSpace(caller.Name) == "":
		return errors.New("a token needs a name")
	case !slices.Contains(roles, caller.Role):
		return fmt.Errorf("token %q: the role must be read, write or approve", caller.Name)
	case len(secret) < MinSecretLength:
		return fmt.Errorf("token %q: the secret must have at least %d characters, such as from openssl rand -hex 16", caller.Name, MinSecretLength)
	case taken:
		return fmt.Errorf("tokens %q and %q have the same secret", other.Name, caller.Name)
	}
	if t.callers == nil {
		t.callers = map[[sha256.Size]byte]Caller{}
	}
	t.callers[hash] = caller
	return nil
}

// Required reports whether callers need a token.
func (t *Tokens) Required() bool { return len(t.callers) > 0 }

// Identify returns the caller that a secret belongs to.
func (t *Tokens) Identify(secret string) (Caller, error) {
	if !t.Required() {
		return Caller{"anonymous", Approve}, nil
	}
	caller, ok := t.callers[sha256.Sum256([]byte(secret))]
	if !ok {
		return Caller{}, ErrUnauthenticated
	}
	return caller, nil
}

// Bearer returns the token in a request's Authorization header, or "".
func Bearer(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

// IsLoopback reports whether a host, with or without a port, names this machine's loopback interface.
func IsLoopback(host string) bool {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	address, err := netip.ParseAddr(strings.Trim(host, "[]"))
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}
