package kafka

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"

	"planner/internal/secret"
)

// TLS turns encryption on. The zero value trusts the system's authorities and shows no client certificate.
type TLS struct {
	// A PEM file of the authorities to trust, in place of the system's.
	CAFile string `yaml:"ca_file"`
	// A PEM file with the client's certificate, for mutual TLS.
	CertFile string `yaml:"cert_file"`
	// The certificate's private key, in PEM.
	Key secret.Value `yaml:"key"`
	// The name to expect in the brokers' certificates, where it is not the one dialled.
	ServerName string `yaml:"server_name"`
}

// Load reads the files and returns the client side of the configuration.
func (t *TLS) Load() (*tls.Config, error) {
	config := &tls.Config{ServerName: t.ServerName}
	if t.CAFile != "" {
		pem, err := os.ReadFile(t.CAFile)
		if err != nil {
			return nil, fmt.Errorf("ca_file: %w", err)
		}
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("ca_file: %s holds no PEM certificate", t.CAFile)
		}
	}
	if (t.CertFile == "") != t.Key.IsZero() {
		return nil, errors.New("cert_file and key go together")
	}
	if t.CertFile != "" {
		// Read for each connection, so that a renewed certificate needs no restart.
		config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return t.certificate() }
		if _, err := t.certificate(); err != nil {
			return nil, err
		}
	}
	return config, nil
}

func (t *TLS) certificate() (*tls.Certificate, error) {
	chain, err := os.ReadFile(t.CertFile)
	if err != nil {
		return nil, fmt.Errorf("cert_file: %w", err)
	}
	key, err := t.Key.Read()
	if err != nil {
		return nil, fmt.Errorf("key: %w", err)
	}
	pair, err := tls.X509KeyPair(chain, []byte(key))
	return &pair, err
}
