package access

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// NewSession trades a token for a text that stands for it in a browser until a time.
//
// The text is that time, signed with the token's hash. So every replica that knows the token accepts it, nothing is
// stored, the token cannot be got back from it, and it ends when the token is withdrawn.
func (t *Tokens) NewSession(secret string, until time.Time) (string, error) {
	if _, err := t.Identify(secret); err != nil {
		return "", err
	}
	return session(sha256.Sum256([]byte(secret)), until.Unix()), nil
}

// Resume returns the caller that a session stands for.
func (t *Tokens) Resume(text string, now time.Time) (Caller, error) {
	end, _, _ := strings.Cut(text, ".")
	if until, err := strconv.ParseInt(end, 10, 64); err == nil && now.Unix() < until {
		for hash, caller := range t.callers {
			if hmac.Equal([]byte(text), []byte(session(hash, until))) {
				return caller, nil
			}
		}
	}
	return Caller{}, ErrUnauthenticated
}

func session(hash [sha256.Size]byte, until int64) string {
	mac := hmac.New(sha256.New, hash[:])
	fmt.Fprint(mac, "planner session until ", until)
	return fmt.Sprintf("%d.%x", until, mac.Sum(nil))
}
