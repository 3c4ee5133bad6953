package kafka_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"

	"planner/internal/kafka"
	"planner/internal/secret"
)

func secretFile(t *testing.T, content string) secret.Value {
	t.Helper()
	file := filepath.Join(t.TempDir(), "secret")
	check(t, os.WriteFile(file, []byte(content), 0o600))
	return secret.Value{File: file}
}

// connect reports whether the brokers can be read with a configuration.
func (f *fake) connect(config kafka.Config) error {
	config.Timeout = time.Second
	_, err := f.open(config).TopicNames(f.t.Context())
	return err
}

func TestMutualTLS(t *testing.T) {
	t.Parallel()
	public, private, err := ed25519.GenerateKey(nil)
	check(t, err)
	template := &x509.Certificate{IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotAfter: time.Now().Add(time.Hour)}
	der, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	check(t, err)
	keyDER, err := x509.MarshalPKCS8PrivateKey(private)
	check(t, err)
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})
	certFile := secretFile(t, string(certificate)).File
	key := secretFile(t, string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER})))
	trusted := x509.NewCertPool()
	trusted.AppendCertsFromPEM(certificate)

	f := newFake(t, kfake.TLS(&tls.Config{
		Certificates: []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: private}},
		ClientAuth:   tls.RequireAndVerifyClientCert, ClientCAs: trusted,
	}))
	check(t, f.connect(kafka.Config{TLS: &kafka.TLS{CAFile: certFile, CertFile: certFile, Key: key}}))
	wantError(t, f.connect(kafka.Config{TLS: &kafka.TLS{CertFile: certFile, Key: key}}), "unknown authority")
	if f.connect(kafka.Config{TLS: &kafka.TLS{CAFile: certFile}}) == nil {
		t.Error("connected with no client certificate")
	}
}

func TestPasswordIsReadAtEachLogin(t *testing.T) {
	for _, mechanism := range []string{"PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"} {
		t.Run(mechanism, func(t *testing.T) {
			t.Parallel()
			f := newFake(t, kfake.EnableSASL(), kfake.Superuser(mechanism, "reader", "new"))
			password := secretFile(t, "old")
			login := &kafka.SASL{Mechanism: mechanism, Username: "reader", Password: password, AllowPlaintext: true}
			reader := f.open(kafka.Config{SASL: login, Timeout: time.Second})
			if _, err := reader.TopicNames(t.Context()); err == nil {
				t.Error("logged in with the wrong password")
			}
			check(t, os.WriteFile(password.File, []byte("new\n"), 0o600))
			_, err := reader.TopicNames(t.Context())
			check(t, err)
		})
	}
}

// firstLogin returns what a client sends first to log in, with a mechanism that the fake broker does not have.
func firstLogin(t *testing.T, login *kafka.SASL) (sent string, err error) {
	t.Helper()
	f, logins := newFake(t), make(chan string, 100)
	f.Control(func(request kmsg.Request) (kmsg.Response, error, bool) {
		f.KeepControl()
		switch request := request.(type) {
		case *kmsg.SASLHandshakeRequest:
			return request.ResponseKind(), nil, true
		case *kmsg.SASLAuthenticateRequest:
			logins <- string(request.SASLAuthBytes)
			return &kmsg.SASLAuthenticateResponse{Version: request.Version, ErrorCode: kerr.SaslAuthenticationFailed.Code}, nil, true
		}
		return nil, nil, false
	})
	login.AllowPlaintext = true
	if err = f.connect(kafka.Config{SASL: login}); len(logins) > 0 {
		sent = <-logins
	}
	return sent, err
}

func TestOAuthClientCredentials(t *testing.T) {
	provider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if id, key, _ := r.BasicAuth(); id != "planner" || key != "right" {
			http.Error(w, "bad secret "+key+r.FormValue("client_secret"), http.StatusUnauthorized)
			return
		}
		fmt.Fprintf(w, `{"access_token": "for-%s"}`, r.FormValue("scope"))
	}))
	defer provider.Close()
	login := &kafka.SASL{
		Mechanism: "OAUTHBEARER", TokenURL: provider.URL, ClientID: "planner", ClientSecret: secretFile(t, "right"),
		Scopes: []string{"kafka"}, Extensions: map[string]string{"pool": "p"},
	}
	if sent, _ := firstLogin(t, login); !strings.Contains(sent, "auth=Bearer for-kafka\x01pool=p") {
		t.Errorf("sent %q", sent)
	}
	wrong := *login
	wrong.ClientSecret = secretFile(t, "hunter2")
	if _, err := firstLogin(t, &wrong); err == nil || !strings.Contains(err.Error(), "401") || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v", err)
	}
}

func TestMSKLoginIsSigned(t *testing.T) {
	t.Setenv("AWS_REGION", "eu-west-1")
	sent, _ := firstLogin(t, &kafka.SASL{
		Mechanism:   "aws_msk_iam",
		AccessKeyID: secretFile(t, "KEYID"), SecretAccessKey: secretFile(t, "hunter2"), SessionToken: secretFile(t, "SESSION"),
	})
	for _, part := range []string{"KEYID/", "/eu-west-1/kafka-cluster/", "SESSION", "x-amz-signature"} {
		if !strings.Contains(sent, part) || strings.Contains(sent, "hunter2") {
			t.Errorf("sent %q, want %q in it and no secret key", sent, part)
		}
	}
}

func TestOpenNamesTheFault(t *testing.T) {
	some := secretFile(t, "text")
	for want, config := range map[string]kafka.Config{
		"timeout":           {Timeout: -1},
		"no PEM":            {TLS: &kafka.TLS{CAFile: some.File}},
		"go together":       {TLS: &kafka.TLS{Key: some}},
		"mechanism":         {SASL: &kafka.SASL{Mechanism: "GSSAPI"}},
		"NO_SUCH_PASSWORD":  {SASL: &kafka.SASL{Mechanism: "SCRAM-SHA-512", Username: "u", Password: secret.Value{Env: "NO_SUCH_PASSWORD"}}},
		"unencrypted":       {SASL: &kafka.SASL{Mechanism: "PLAIN", Username: "u", Password: some}},
		"either token":      {SASL: &kafka.SASL{Mechanism: "OAUTHBEARER"}},
		"must be https":     {SASL: &kafka.SASL{Mechanism: "OAUTHBEARER", TokenURL: "http://127.0.0.1"}},
		"secret_access_key": {SASL: &kafka.SASL{Mechanism: "AWS_MSK_IAM", AccessKeyID: some}},
	} {
		config.Brokers = []string{"127.0.0.1"}
		_, err := kafka.Open(config)
		wantError(t, err, want)
	}
}
