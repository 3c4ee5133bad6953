package planner

import (
	"errors"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/magiconair/properties"
	"go.yaml.in/yaml/v4"
)

// Settings are a consumer's Kafka properties, by their usual names. A document writes them as a map, or
// as the text of a .properties file. Any value that could be a secret is [Hidden] on decoding and encoding.
type Settings map[string]Setting

// Setting is a property's value as text. A document may write it as a number or a boolean too.
type Setting string

// Hidden stands for the value of a property that is not known to be harmless.
const Hidden Setting = "[hidden]"

// The properties that the checks read.
const (
	SessionTimeout     = "session.timeout.ms"
	HeartbeatInterval  = "heartbeat.interval.ms"
	MaxPollInterval    = "max.poll.interval.ms"
	MaxPollRecords     = "max.poll.records"
	AutoCommit         = "enable.auto.commit"
	GroupProtocol      = "group.protocol"
	RemoteAssignor     = "group.remote.assignor"
	AssignmentStrategy = "partition.assignment.strategy"
	InstanceID         = "group.instance.id"
	IsolationLevel     = "isolation.level"
	Discovery          = "partition.discovery.interval.ms"
	LegacyDiscovery    = "flink.partition-discovery.interval-millis"
	SQLDiscovery       = "scan.topic-partition-discovery.interval"
	SQLIdleTimeout     = "table.exec.source.idle-timeout"
)

// harmlessProperties may keep any value. Secrets go by too many names for a list of those to be safe.
var harmlessProperties = []string{
	SessionTimeout, HeartbeatInterval, MaxPollInterval, MaxPollRecords, AutoCommit, GroupProtocol, RemoteAssignor,
	AssignmentStrategy, InstanceID, IsolationLevel, Discovery, LegacyDiscovery, SQLDiscovery, SQLIdleTimeout,
	"group.id", "client.id", "client.rack", "auto.offset.reset", "key.deserializer", "value.deserializer",
	"security.protocol", "sasl.mechanism",
}

// harmless reports whether a property is known, a switch, a time or a size.
func harmless(name string, value Setting) bool {
	if slices.Contains(harmlessProperties, name) {
		// A stray backslash in a .properties file joins the next line to this value.
		return !strings.Contains(string(value), "=")
	}
	_, err := strconv.ParseInt(string(value), 10, 64)
	return value == "true" || value == "false" || err == nil && (strings.HasSuffix(name, ".ms") || strings.HasSuffix(name, ".bytes"))
}

// framed matches the names that Spring, Connect, Flink SQL and environment variables give to a consumer's properties.
var framed = regexp.MustCompile(`^(properties|([a-z.]+\.)?(consumer|kafka))\.[a-z.]+$`)

var dotted = strings.NewReplacer("-", ".", "_", ".")

// standsFor returns the checked property that a framework's name means, or "". Frameworks have their own units, defaults
// and precedence, so such a name is refused and not translated. Passing over it would check the default in its place.
func standsFor(name string) string {
	if name = dotted.Replace(strings.ToLower(name)); framed.MatchString(name) {
		for _, property := range []string{SessionTimeout, HeartbeatInterval, MaxPollInterval, MaxPollRecords, AutoCommit, GroupProtocol, AssignmentStrategy} {
			if strings.HasSuffix(name, "."+property) || strings.HasSuffix(name+".ms", "."+property) {
				return property
			}
		}
	}
	return ""
}

func (s Settings) redacted() Settings {
	safe := make(Settings, len(s))
	for name, value := range s {
		if !harmless(name, value) {
			value = Hidden
		}
		safe[name] = value
	}
	return safe
}

// ParseProperties reads a Java .properties file. It leaves out what it would hide, name and all, because
// the lines of a badly pasted key or password are read as names. No error quotes the file.
func ParseProperties(text string) (Settings, error) {
	loader := properties.Loader{Encoding: properties.UTF8, DisableExpansion: true}
	file, err := loader.LoadBytes([]byte(strings.TrimPrefix(text, "\ufeff")))
	if err != nil {
		return nil, errors.New(`is not a .properties file: look for a bad \u escape, a line with no name or a backslash at the end`)
	}
	settings := Settings{}
	for name, value := range file.Map() {
		value := Setting(strings.TrimSpace(value))
		if harmless(name, value) {
			settings[name] = value
		} else if slices.Contains(harmlessProperties, name) || standsFor(name) != "" {
			settings[name] = Hidden
		}
	}
	return settings, nil
}

var errSettings = errors.New("must map each property, once, to text, a number, true or false, or be the text of a .properties file")

// MarshalJSON writes the map, less its secrets.
func (s Settings) MarshalJSON() ([]byte, error) {
	return json.Marshal(map[string]Setting(s.redacted()), json.Deterministic(true))
}

// UnmarshalJSON accepts a map or the text of a .properties file.
func (s *Settings) UnmarshalJSON(data []byte) (err error) {
	var values map[string]jsontext.Value
	if json.Unmarshal(data, &values) != nil {
		var text string
		if json.Unmarshal(data, &text) != nil {
			return errSettings
		}
		*s, err = ParseProperties(text)
		return err
	}
	read := make(Settings, len(values))
	for name, value := range values {
		text := string(value)
		if strings.ContainsAny(text[:1], "{[n") || text[0] == '"' && json.Unmarshal(value, &text) != nil {
			return errSettings
		}
		read[name] = Setting(text)
	}
	*s = read.redacted()
	return nil
}

// UnmarshalYAML accepts a map or the text of a .properties file.
func (s *Settings) UnmarshalYAML(node *yaml.Node) (err error) {
	if node.Kind == yaml.ScalarNode {
		*s, err = ParseProperties(node.Value)
		return err
	}
	var values map[string]yaml.Node
	if node.Load(&values) != nil {
		return errSettings
	}
	read := make(Settings, len(values))
	for name, value := range values {
		if value.Alias != nil {
			value = *value.Alias
		}
		if value.Kind != yaml.ScalarNode {
			return errSettings
		}
		read[name] = Setting(value.Value)
	}
	*s = read.redacted()
	return nil
}

// Unresolved reports whether the real value cannot be seen: it is hidden, or a ${placeholder}.
func (s Setting) Unresolved() bool { return s == Hidden || strings.Contains(string(s), "${") }

// Is compares a value with a keyword as Kafka does, ignoring case and outer spaces.
func (s Setting) Is(keyword string) bool {
	return strings.EqualFold(strings.TrimSpace(string(s)), keyword)
}

// Number returns a whole-number property, or the fallback when it is not set.
// It is not known when the value is something else, such as a placeholder.
func (s Settings) Number(name string, fallback int64) (number int64, known bool) {
	value, set := s[name]
	if !set {
		return fallback, true
	}
	number, err := strconv.ParseInt(strings.TrimSpace(string(value)), 10, 64)
	return number, err == nil
}

// Validate checks the values that the checks read.
func (s Settings) Validate() error {
	var bad Invalid
	s.validate(&bad)
	return bad.Err()
}

func (s Settings) validate(bad *Invalid) {
	for _, name := range slices.Sorted(maps.Keys(s)) {
		value := s[name]
		if strings.ContainsRune(name+string(value), 0) {
			bad.Add("settings", "must not hold a NUL character")
		}
		if property := standsFor(name); property != "" {
			bad.Add("settings."+name, "must go by Kafka's own name, %s", property)
		}
		if want := s.expected(name); want != "" && !value.Unresolved() {
			bad.Add("settings."+name, "must be %s", want)
		}
	}
}

// expected says what a property should hold, or nothing when its value will do.
func (s Settings) expected(name string) string {
	number, isNumber := s.Number(name, 0)
	keywords := func(a, b string) string {
		if s[name].Is(a) || s[name].Is(b) {
			return ""
		}
		return a + " or " + b
	}
	switch name {
	case SessionTimeout, HeartbeatInterval, MaxPollInterval, MaxPollRecords:
		if !isNumber || number < 1 || number >= 1<<31 {
			return "a whole number from 1 to 2147483647"
		}
	case Discovery, LegacyDiscovery:
		if !isNumber {
			return "a whole number of milliseconds"
		}
	case AutoCommit:
		return keywords("true", "false")
	case GroupProtocol:
		return keywords("classic", "consumer")
	case IsolationLevel:
		return keywords("read_committed", "read_uncommitted")
	}
	return ""
}
