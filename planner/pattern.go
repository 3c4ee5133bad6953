package planner

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// maxPatternBytes bounds the cost of matching every topic.
const maxPatternBytes = 4096

var internalTopics = []string{"__consumer_offsets", "__transaction_state", "__share_group_state"}

// Matcher returns the test of a topic name against the group's pattern, as the group's client and protocol would
// apply it. It returns nil when the pattern is bad.
func (g *Group) Matcher(bad *Invalid) func(topic string) bool {
	matches, err := matcher(g.Pattern, g.Client, g.ResolveStrategy(new(Invalid)))
	if err != nil {
		bad.Add("pattern", "%v", err)
	}
	return matches
}

// WidenPattern returns a pattern that matches whole names wherever this one matches their start. It is what a
// librdkafka pattern must become under KIP-848: ^topic gives ^topic.*
func WidenPattern(pattern string) string {
	if strings.Contains(pattern, "|") {
		return "^(" + strings.TrimPrefix(pattern, "^") + ").*"
	}
	return pattern + ".*"
}

// patternHint suggests a wider pattern where the group's matches none of the topics and that one would.
func (g *Group) patternHint(topics []*Topic) string {
	wider := *g
	wider.Pattern = WidenPattern(g.Pattern)
	matches := wider.Matcher(new(Invalid))
	if matches == nil || !slices.ContainsFunc(topics, func(t *Topic) bool { return matches(t.Name) }) {
		return ""
	}
	return fmt.Sprintf(": it must match the whole name, so try %q", wider.Pattern)
}

func matcher(pattern string, client Client, strategy Strategy) (func(string) bool, error) {
	switch {
	case len(pattern) > maxPatternBytes:
		return nil, fmt.Errorf("must be at most %d bytes long", maxPatternBytes)
	case client == Sarama || client == KafkaGo:
		return nil, fmt.Errorf("%s cannot subscribe by pattern: list the topics in subscribe", client)
	case client == Librdkafka && !strings.HasPrefix(pattern, "^"):
		return nil, fmt.Errorf("librdkafka takes %q for a topic name: start a pattern with ^", pattern)
	case client == FranzGo:
		// It matches anywhere in the name, and under KIP-848 pads the pattern so that the broker does too.
		matches, err := compilePattern(pattern, "%s")
		if err != nil || strategy.OnBroker() {
			return matches, err
		}
		return withoutInternal(matches), nil
	case strategy.OnBroker():
		return compilePattern(pattern, wholeName)
	case client == Librdkafka:
		if dependsOnBuild.MatchString(pattern) {
			return nil, errors.New(`librdkafka reads \d and (? in a way that depends on its build: write [0-9] and plain groups`)
		}
		return compilePattern(pattern, "%s")
	}
	matches, err := javaMatcher(pattern)
	if err != nil || strategy == Flink {
		return matches, err
	}
	return withoutInternal(matches), nil
}

const wholeName, startOfName = "^(?:%s)$", "^(?:%s)"

var (
	dependsOnBuild = regexp.MustCompile(`\\[dD]|\(\?`)
	// Java has unions and intersections within a class. Go reads the same text as plain characters.
	classAlgebra = regexp.MustCompile(`(?:^|[^\\])\[(?:[^\]\\]|\\.)*(?:\[|&&)`)
	// A look-ahead at the very start, with groups nested at most once.
	leadingLookahead = regexp.MustCompile(`^\^?\(\?([=!])((?:[^()]|\([^()]*\))*)\)`)
	innerGroup       = regexp.MustCompile(`\([^()]*\)`)
)

// javaMatcher matches whole names as java.util.regex does. Go has no look-ahead, but at the start of a pattern,
// as in ^(?!internal).*, one is a second test of the same name.
func javaMatcher(pattern string) (func(string) bool, error) {
	if classAlgebra.MatchString(pattern) {
		return nil, errors.New("a class within a class, and &&, cannot be matched as Java would: spell the class out")
	}
	found := leadingLookahead.FindStringSubmatch(pattern)
	// The look-ahead must cover all that follows it, which it would not with alternatives there.
	if found == nil || strings.Contains(innerGroup.ReplaceAllString(pattern[len(found[0]):], ""), "|") {
		return compilePattern(pattern, wholeName)
	}
	ahead, err := compilePattern(found[2], startOfName)
	if err != nil {
		return nil, err
	}
	rest, err := javaMatcher(pattern[len(found[0]):])
	if err != nil {
		return nil, err
	}
	return func(topic string) bool { return ahead(topic) == (found[1] == "=") && rest(topic) }, nil
}

// compilePattern compiles a pattern within a frame of anchors.
func compilePattern(pattern, frame string) (func(string) bool, error) {
	// Alone first, or the frame would make sense of "a)(b".
	re, err := regexp.Compile(pattern)
	if err == nil {
		re, err = regexp.Compile(fmt.Sprintf(frame, pattern))
	}
	if err != nil {
		return nil, fmt.Errorf("%w (the syntax is RE2's: list the topics in subscribe if that cannot express them)", err)
	}
	return re.MatchString, nil
}

func withoutInternal(matches func(string) bool) func(string) bool {
	return func(topic string) bool { return matches(topic) && !slices.Contains(internalTopics, topic) }
}
