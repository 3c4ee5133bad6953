package kafka

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/sasl"
	"github.com/twmb/franz-go/pkg/sasl/aws"
	"github.com/twmb/franz-go/pkg/sasl/oauth"
	"github.com/twmb/franz-go/pkg/sasl/plain"
	"github.com/twmb/franz-go/pkg/sasl/scram"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"planner/internal/secret"
)

// SASL says how to log in. Secrets are read again for each login.
type SASL struct {
	// PLAIN, SCRAM-SHA-256, SCRAM-SHA-512, OAUTHBEARER or AWS_MSK_IAM.
	Mechanism string `yaml:"mechanism"`
	// Lets PLAIN, OAUTHBEARER and AWS_MSK_IAM send their credentials without TLS.
	AllowPlaintext bool `yaml:"allow_plaintext"`

	// For PLAIN and SCRAM.
	Username string       `yaml:"username"`
	Password secret.Value `yaml:"password"`

	// For OAUTHBEARER: a ready token, or else the client credentials that get one from TokenURL.
	Token        secret.Value      `yaml:"token"`
	TokenURL     string            `yaml:"token_url"`
	ClientID     string            `yaml:"client_id"`
	ClientSecret secret.Value      `yaml:"client_secret"`
	Scopes       []string          `yaml:"scopes"`
	Extensions   map[string]string `yaml:"extensions"`

	// For AWS_MSK_IAM. No other source of AWS credentials is tried.
	AccessKeyID     secret.Value `yaml:"access_key_id"`
	SecretAccessKey secret.Value `yaml:"secret_access_key"`
	SessionToken    secret.Value `yaml:"session_token"`
}

func (s *SASL) mechanism(encrypted bool, timeout time.Duration) (sasl.Mechanism, error) {
	var mechanism sasl.Mechanism
	var err error
	name := strings.ToUpper(s.Mechanism)
	switch name {
	case "PLAIN":
		mechanism, err = plain.Plain(s.plain), s.checkUser()
	case "SCRAM-SHA-256":
		return scram.Sha256(s.scram), s.checkUser()
	case "SCRAM-SHA-512":
		return scram.Sha512(s.scram), s.checkUser()
	case "OAUTHBEARER":
		mechanism = oauth.Oauth(func(ctx context.Context) (oauth.Auth, error) { return s.bearer(ctx, timeout) })
		err = s.checkBearer()
	case "AWS_MSK_IAM":
		mechanism = aws.ManagedStreamingIAM(s.aws)
		err = errors.Join(require("access_key_id", s.AccessKeyID), require("secret_access_key", s.SecretAccessKey))
	default:
		return nil, fmt.Errorf("mechanism: %q is not PLAIN, SCRAM-SHA-256, SCRAM-SHA-512, OAUTHBEARER or AWS_MSK_IAM", s.Mechanism)
	}
	if err == nil && !encrypted && !s.AllowPlaintext {
		err = fmt.Errorf("%s would send its credentials unencrypted: add tls, or set allow_plaintext", name)
	}
	return mechanism, err
}

func require(field string, value secret.Value) error {
	if value.IsZero() {
		return fmt.Errorf("%s: is needed", field)
	}
	if _, err := value.Read(); err != nil {
		return fmt.Errorf("%s: %w", field, err)
	}
	return nil
}

func (s *SASL) checkUser() error {
	if s.Username == "" {
		return errors.New("username: is needed")
	}
	return require("password", s.Password)
}

func (s *SASL) checkBearer() error {
	switch {
	case s.Token.IsZero() == (s.TokenURL == ""):
		return errors.New("OAUTHBEARER needs either token or token_url")
	case s.TokenURL == "":
		return require("token", s.Token)
	case !strings.HasPrefix(s.TokenURL, "https://") && !s.AllowPlaintext:
		return errors.New("token_url: must be https, unless allow_plaintext is set")
	case s.ClientID == "":
		return errors.New("client_id: is needed")
	}
	return require("client_secret", s.ClientSecret)
}

func (s *SASL) plain(context.Context) (plain.Auth, error) {
	password, err := s.Password.Read()
	return plain.Auth{User: s.Username, Pass: password}, err
}

func (s *SASL) scram(context.Context) (scram.Auth, error) {
	password, err := s.Password.Read()
	return scram.Auth{User: s.Username, Pass: password}, err
}

func (s *SASL) aws(context.Context) (aws.Auth, error) {
	id, idErr := s.AccessKeyID.Read()
	key, keyErr := s.SecretAccessKey.Read()
	token, tokenErr := s.SessionToken.Read()
	return aws.Auth{AccessKey: id, SecretKey: key, SessionToken: token}, errors.Join(idErr, keyErr, tokenErr)
}

func (s *SASL) bearer(ctx context.Context, timeout time.Duration) (oauth.Auth, error) {
	if s.TokenURL == "" {
		token, err := s.Token.Read()
		return oauth.Auth{Token: token, Extensions: s.Extensions}, err
	}
	clientSecret, err := s.ClientSecret.Read()
	if err != nil {
		return oauth.Auth{}, err
	}
	grant := clientcredentials.Config{ClientID: s.ClientID, ClientSecret: clientSecret, TokenURL: s.TokenURL, Scopes: s.Scopes}
	token, err := grant.Token(context.WithValue(ctx, oauth2.HTTPClient, &http.Client{Timeout: timeout}))
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		// The refusal's own text quotes the response body, which may echo the secret.
		return oauth.Auth{}, fmt.Errorf("the OAuth token endpoint answered %d", refusal.Response.StatusCode)
	} else if err != nil {
		return oauth.Auth{}, fmt.Errorf("get an OAuth token: %w", err)
	}
	return oauth.Auth{Token: token.AccessToken, Extensions: s.Extensions}, nil
}
