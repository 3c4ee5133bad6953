package web

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
)

// inlineBytes is the longest scenario that a command carries itself.
const inlineBytes = 8 << 10

var plainWord = regexp.MustCompile(`^[\w./:-]+$`)

// shellURL returns a path's address, as the browser reached the service, in one shell word.
func shellURL(r *http.Request, path string) string {
	address := scheme(r) + "://" + r.Host + path
	if plainWord.MatchString(address) {
		return address
	}
	return "'" + strings.ReplaceAll(address, "'", `'\''`) + "'"
}

// curl returns the command that posts a scenario to the API. It names a token by its variable.
func (s *site) curl(r *http.Request, path, scenario string) string {
	command := "curl -sS " + shellURL(r, path) + " \\\n"
	if s.tokens.Required() {
		command += "  -H \"Authorization: Bearer $PLANNER_TOKEN\" \\\n"
	}
	command += "  -H 'Content-Type: application/yaml' --data-binary "
	if len(scenario) > inlineBytes {
		return command + "@scenario.yaml"
	}
	end := "END"
	for n := 1; strings.Contains(scenario, end); n++ {
		end = fmt.Sprint("END", n)
	}
	return fmt.Sprintf("%s@- <<'%s'\n%s\n%s", command, end, strings.TrimSuffix(scenario, "\n"), end)
}
