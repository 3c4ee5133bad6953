package planner

import "regexp"

// Matcher returns the test of a topic name against the group's pattern, or nil when the pattern is bad.
func (g *Group) Matcher(bad *Invalid) func(topic string) bool {
	if _, err := regexp.Compile(g.Pattern); err != nil {
		bad.Add("pattern", "%v", err)
		return nil
	}
	whole, err := regexp.Compile("^(?:" + g.Pattern + ")$")
	if err != nil {
		bad.Add("pattern", "%v", err)
		return nil
	}
	return whole.MatchString
}
