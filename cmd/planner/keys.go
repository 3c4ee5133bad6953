package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"planner/internal/render"
	"planner/planner"
	"planner/planner/document"
	"planner/planner/keys"
)

type keysCommand struct {
	Topic       string   `arg:"" help:"name:partitions, which needs no server; or a name in --file, or one that the service knows."`
	Keys        []string `arg:"" optional:"" name:"key" sep:"none" help:"Keys, as the producer serialises them."`
	Sample      string   `placeholder:"FILE" xor:"input" help:"A file with one key on each line; - is standard input."`
	Counts      string   `placeholder:"FILE" xor:"input" help:"A file with a count, a space and a key on each line, as uniq -c prints."`
	Encoding    string   `enum:"text,hex,base64" default:"text" help:"How the keys are written: text, hex or base64."`
	Route       string   `help:"The route that the records name."`
	Partitioner string   `placeholder:"CLIENT" help:"Whose partitioner: java (the default), librdkafka, sarama or franz-go."`
	File        string   `short:"f" help:"A scenario with the topic and, if any, its group. Needs no server."`
	Group       string   `help:"The stored or live group whose consumers are to be named."`
	Owners      string   `placeholder:"FROM" help:"Whose owners count: live, or a plan's version, latest or approved (the default)."`
	serverFlags
	outputFlags
}

func (c *keysCommand) Run(ctx context.Context, t *terminal) error {
	sample := keys.KeySample{
		Keys: c.Keys, Encoding: keys.KeyEncoding(c.Encoding), Route: c.Route, Partitioner: planner.Client(c.Partitioner),
	}
	if path := c.Sample + c.Counts; path != "" {
		if err := readCounts(t, path, c.Counts != "", &sample); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	report, err := c.place(ctx, t, sample)
	if err != nil {
		return err
	}
	return show(t, c.outputFlags, report, (*render.Page).Keys)
}

func (c *keysCommand) place(ctx context.Context, t *terminal, sample keys.KeySample) (*keys.KeyReport, error) {
	name, count, counted := strings.Cut(c.Topic, ":")
	request := &keys.KeyRequest{KeySample: sample, Topic: name}
	switch {
	case !counted && c.File == "":
		return c.client().PlaceKeys(ctx, name, keys.KeyQuestion{KeySample: sample, Group: c.Group, Owners: c.Owners})
	case c.Group+c.Owners != "" || counted && c.File != "":
		return nil, errors.New("give only one of a partition count, --file and --group")
	case counted:
		partitions, err := strconv.Atoi(count)
		if err != nil {
			return nil, fmt.Errorf("%q must have the form name:partitions, such as orders:12", c.Topic)
		}
		request.Topics = []planner.Topic{{Name: name, Partitions: partitions}}
	default:
		scenario, err := readDocument[planner.Scenario](t, c.File)
		if err != nil {
			return nil, err
		}
		request.Scenario = *scenario
	}
	return keys.Run(ctx, request)
}

// readCounts fills the sample's counts from a file of keys, each with its count in front where counted is set.
func readCounts(t *terminal, path string, counted bool, sample *keys.KeySample) error {
	data, err := readFile(t, path)
	if err != nil {
		return err
	}
	if len(data) > document.MaxJSONBytes {
		return fmt.Errorf("is over the limit of %d MiB: count the keys with sort | uniq -c, and use --counts", document.MaxJSONBytes>>20)
	}
	if data, err = document.Text(data); err != nil || !utf8.Valid(data) {
		return errors.New("is not UTF-8 text: write binary keys in hex or base64, and set --encoding")
	}
	sample.Counts = map[string]float64{}
	for line := range strings.Lines(string(data)) {
		key, count := strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"), 1.0
		if key == "" {
			continue
		}
		if counted {
			number, rest, cut := strings.Cut(strings.TrimLeft(key, " "), " ")
			if count, err = strconv.ParseFloat(number, 64); err != nil || !cut || count < 0 {
				return fmt.Errorf("%.100q is not a count, a space and a key", key)
			}
			key = rest
		}
		sample.Counts[key] += count
	}
	return nil
}
