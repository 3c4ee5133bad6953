package planner

import (
	"encoding/json"
	"errors"
)

// Settings are a consumer's Kafka properties, by their usual names.
type Settings map[string]Setting

// Setting is a property's value as text. A document may write it as a number or a boolean too.
type Setting string

// UnmarshalJSON accepts a string, a number or a boolean.
func (s *Setting) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '"':
		return json.Unmarshal(data, (*string)(s))
	case '{', '[', 'n':
		return errors.New("must be text, a number, true or false")
	}
	*s = Setting(data)
	return nil
}

func (s Settings) validate(*Invalid) {}
