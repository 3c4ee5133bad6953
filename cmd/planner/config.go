package main

import (
	"errors"
	"fmt"
	"strings"

	"planner/internal/access"
	"planner/internal/kafka"
	"planner/internal/service"
	"planner/planner/document"
)

// config is the file of serve --config.
type config struct {
	service.Sources `yaml:",inline"`
	Tokens          []access.Token `yaml:"tokens"`
}

// sourceFlags say which brokers may be read.
type sourceFlags struct {
	Brokers []string `placeholder:"HOST:PORT" help:"The default cluster's brokers."`
	Config  string   `placeholder:"FILE" help:"A YAML file of clusters, Flink endpoints and tokens."`
}

func (f sourceFlags) load(t *terminal) (*config, error) {
	c := &config{}
	if f.Config != "" {
		if err := readConfig(t, f.Config, c); err != nil {
			return nil, err
		}
	}
	if len(f.Brokers) > 0 {
		if c.Clusters == nil {
			c.Clusters = map[string]kafka.Config{}
		}
		cluster := c.Clusters[service.DefaultCluster]
		cluster.Brokers = f.Brokers
		c.Clusters[service.DefaultCluster] = cluster
	}
	return c, nil
}

func readConfig(t *terminal, path string, into *config) error {
	data, err := readFile(t, path)
	if err != nil {
		return err
	}
	if err := document.DecodeYAML(data, into); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// tokens joins the file's tokens with those given as name:role:secret.
func (c *config) tokens(listed []string) (tokens access.Tokens, _ error) {
	for _, token := range c.Tokens {
		secret, err := token.Secret.Read()
		if err != nil {
			return tokens, fmt.Errorf("token %q: %w", token.Name, err)
		}
		if err := tokens.Add(access.Caller{Name: token.Name, Role: token.Role}, secret); err != nil {
			return tokens, err
		}
	}
	for _, token := range listed {
		parts := strings.SplitN(strings.TrimSpace(token), ":", 3)
		if len(parts) < 3 {
			return tokens, errors.New("--tokens: each has the form name:role:secret")
		}
		if err := tokens.Add(access.Caller{Name: parts[0], Role: access.Role(parts[1])}, parts[2]); err != nil {
			return tokens, err
		}
	}
	return tokens, nil
}
