package web

import (
	"net/http"
	"path"
	"regexp"
	"strings"
	"time"

	"planner/internal/access"
)

const (
	sessionCookie   = "planner_session"
	sessionLifetime = 12 * time.Hour
	// signInFormBytes is too few to make a request heavy, so nobody without a token can hold a place.
	signInFormBytes = 64 << 10
)

type signInForm struct {
	// Next is the page to go on to.
	Next    string
	Refused bool
}

// identify takes the caller from the session or, as behind a proxy that adds it, from a bearer token.
func (s *site) identify(r *http.Request) (access.Caller, error) {
	if cookie, err := r.Cookie(sessionCookie); err == nil {
		if caller, err := s.tokens.Resume(cookie.Value, time.Now()); err == nil {
			return caller, nil
		}
	}
	return s.tokens.Identify(access.Bearer(r))
}

func (s *site) askForToken(w http.ResponseWriter, r *http.Request, form signInForm) error {
	w.Header().Set("WWW-Authenticate", "Bearer")
	return show(s, w, r, http.StatusUnauthorized, "sign-in", form)
}

// pageBehind returns the page that a request asks for, or that its form is on.
func pageBehind(r *http.Request) string {
	if r.Method == http.MethodGet || r.URL.Path == "/what-if" {
		return r.URL.RequestURI()
	}
	return path.Dir(r.URL.EscapedPath())
}

// ownPage matches the addresses that a browser cannot take for another site's.
var ownPage = regexp.MustCompile(`^/($|\?|clusters/|what-if$)[^\\\s]*$`)

func (s *site) signIn(w http.ResponseWriter, r *http.Request) error {
	if err := readForm(w, r, signInFormBytes); err != nil {
		return err
	}
	next := r.PostForm.Get("next")
	if !ownPage.MatchString(next) {
		next = "/"
	}
	session, err := s.tokens.NewSession(strings.TrimSpace(r.PostForm.Get("token")), time.Now().Add(sessionLifetime))
	if err != nil {
		return s.askForToken(w, r, signInForm{next, true})
	}
	setSession(w, r, session, sessionLifetime)
	return redirect(w, r, next)
}

func signOut(w http.ResponseWriter, r *http.Request) {
	setSession(w, r, "", -time.Second)
	http.Redirect(w, r, "/", http.StatusSeeOther)
}

func setSession(w http.ResponseWriter, r *http.Request, session string, lifetime time.Duration) {
	http.SetCookie(w, &http.Cookie{
		Name: sessionCookie, Value: session, Path: "/", MaxAge: int(lifetime.Seconds()),
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: scheme(r) == "https",
	})
}

// scheme is the one that the browser used. The service itself speaks plain HTTP, so TLS means a proxy.
func scheme(r *http.Request) string {
	if strings.HasPrefix(r.Header.Get("Origin"), "https:") || r.Header.Get("X-Forwarded-Proto") == "https" {
		return "https"
	}
	return "http"
}
