package document_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"planner/planner"
	"planner/planner/document"
)

const cleanYAML = `name: "2024"
strategy: [range, cooperative-sticky]
topics:
  - name: orders # the busy one
    partitions: 10
  - {name: refunds, partitions: 2, load: [1.5, 2]}
consumers:
  - {id: 007, replicas: 2, max_replicas: 4}
settings: {session.timeout.ms: 45000, enable.auto.commit: false}
previous:
  0: {orders: [1, 0]}
`

const cleanJSON = `{"name":"2024","strategy":"range,cooperative-sticky","consumers":[{"id":"007","replicas":2,"max_replicas":4}],` +
	`"settings":{"enable.auto.commit":"false","session.timeout.ms":"45000"},` +
	`"topics":[{"name":"orders","partitions":10},{"name":"refunds","partitions":2,"load":[1.5,2]}],"previous":{"0":{"orders":[0,1]}}}`

func TestFilesAsPeopleSaveThemReadAlike(t *testing.T) {
	utf16 := func(text string) string {
		encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		return encoded
	}
	var scenario planner.Scenario
	if err := document.Decode([]byte(cleanJSON), &scenario); err != nil {
		t.Fatal(err)
	}
	written, err := document.YAML(scenario)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"yaml": cleanYAML, "json": cleanJSON, "written by YAML": string(written),
		"crlf":         strings.ReplaceAll(cleanYAML, "\n", "\r\n"),
		"bom":          "\ufeff" + cleanYAML,
		"json bom":     "\ufeff" + cleanJSON,
		"utf-16":       utf16(cleanYAML),
		"json utf-16":  utf16(cleanJSON),
		"json comment": "# a note\n" + cleanJSON,
		"12.0":         strings.Replace(cleanJSON, `"partitions":10`, `"partitions":10.0`, 1),
		"marker":       "---\n" + cleanYAML + "...\n",
	} {
		var got planner.Scenario
		if err := document.Decode([]byte(text), &got); err != nil {
			t.Errorf("%s: %v", name, err)
		} else if encoded, _ := document.JSON(got); string(encoded) != cleanJSON {
			t.Errorf("%s reads as\n%s", name, encoded)
		}
	}
}

func TestEveryBadFieldIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		`{"topics":[{"name":"a","partitons":3},{"name":"b","partitions":"x"}],"consumer":[]}`: "consumer topics[0].partitons topics[1].partitions",
		"topics:\n  - nme: a\n    partitions: 1.5\nconsumers: 3\n":                            "consumers topics[0].nme topics[0].partitions",
		`{"topics":[{"name":"a","partitions":2,"load":[1,null]}]}`:                            "topics[0].load[1]",
		"topics: [{name: a, partitions: 2, load: [1, ~]}]":                                    "topics[0].load[1]",
		`{"topics":[{"partitions":99999999999999999999}]}`:                                    "topics[0].partitions",
		`{"name":"a","name":"b"}`:                                                             "name",
		"name: a\nname: b\n":                                                                  "name",
		`{"previous":{"a":{"t":[0]},"b":{"t":[0]}}}`:                                          "previous",
		"previous: {a: {t: [2000000000]}}":                                                    "previous",
		"parallelism: 010":                                                                    "parallelism",
		`{"Name":"a"}`:                                                                        "Name",
	} {
		bad, _ := errors.AsType[planner.Invalid](document.Decode([]byte(text), new(planner.Scenario)))
		var paths []string
		for _, fault := range bad {
			paths = append(paths, fault.Path)
			if strings.Contains(fault.Message, "planner.") || strings.Contains(fault.Message, "!!") {
				t.Errorf("%s: the message speaks of Go or YAML types: %s", text, fault.Message)
			}
		}
		if got := strings.Join(paths, " "); got != want {
			t.Errorf("%s: got %q, want the paths %q", text, bad, want)
		}
	}
}

func TestARefusalNamesItsCause(t *testing.T) {
	bomb := []byte("a0: &a0 [1, 1, 1, 1, 1, 1, 1, 1, 1]\n")
	for i := 1; i < 30; i++ {
		bomb = fmt.Appendf(bomb, "a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	for want, text := range map[string]string{
		"alias":        string(bomb),
		"nested":       "name: " + strings.Repeat("[", 100) + strings.Repeat("]", 100),
		"objects":      `{"topics":[` + strings.Repeat("{},", document.MaxObjects) + "{}]}",
		"MiB":          "name: " + strings.Repeat("x", document.MaxYAMLBytes),
		"a tab":        "topics:\n\t- name: a\n",
		"non-breaking": "name:\u00a0a\ntopics: []\n",
		"Markdown":     "```yaml\nname: a\n```\n",
		"empty":        " \n",
		"several":      "name: a\n---\nname: b\n",
		"not UTF-8":    "name: a # caf\xe9\n",
		"data-binary":  "# a file whose lines curl has joinedname: a",
	} {
		if err := document.Decode([]byte(text), new(planner.Scenario)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %.200v, want an error about %s", err, want)
		}
	}
}

func TestYAMLKeepsAnyText(t *testing.T) {
	want, got := planner.Group{Name: "a\u0085b\u009b\u2028\x7f\x1b订"}, planner.Group{}
	text, err := document.YAML(want)
	if err == nil {
		err = document.Decode(text, &got)
	}
	if err != nil || got.Name != want.Name {
		t.Errorf("got %q, %v", got.Name, err)
	}
}
