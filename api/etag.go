package api

import (
	"fmt"
	"net/http"
	"strings"

	"planner/internal/service"
	"planner/planner"
	"planner/storage"
)

// planETag includes the time, so that a version from another database is not taken for this one.
func planETag(plan planner.PlanHeader) string {
	return fmt.Sprintf(`"%d-%s-%x"`, plan.Version, plan.State, plan.CreatedAt.UnixMicro())
}

// etags returns a header's tags without their quotes, which a shell often eats, and without the W/ that a proxy may add.
func etags(r *http.Request, header string) []string {
	var tags []string
	for _, line := range r.Header.Values(header) {
		for tag := range strings.SplitSeq(line, ",") {
			tags = append(tags, strings.Trim(strings.TrimPrefix(strings.TrimSpace(tag), "W/"), `"`))
		}
	}
	return tags
}

// notModified sets the ETag. It answers 304, and returns true, when the caller already has it.
func notModified(w http.ResponseWriter, r *http.Request, etag string) bool {
	w.Header().Set("ETag", etag)
	w.Header().Set("Cache-Control", "private, no-cache")
	for _, tag := range etags(r, "If-None-Match") {
		if tag == "*" || `"`+tag+`"` == etag {
			w.WriteHeader(http.StatusNotModified)
			return true
		}
	}
	return false
}

// respondConfig answers with a config and its ETag, or to a read with 304.
func respondConfig[C storage.Config](w http.ResponseWriter, r *http.Request, status int, config *C, stamp planner.Stamp) error {
	etag := `"` + service.ConfigTag(stamp) + `"`
	w.Header().Set("ETag", etag)
	if r.Method != http.MethodPut && notModified(w, r, etag) {
		return nil
	}
	return respond(w, status, config)
}

func precondition(r *http.Request) service.Precondition {
	return service.Precondition{IfMatch: etags(r, "If-Match"), IfNoneMatch: etags(r, "If-None-Match")}
}
