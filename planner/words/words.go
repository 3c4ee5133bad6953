// Package words puts counts, figures and lists into sentences, the same way in every message.
package words

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Plural gives "1 partition" or "2 partitions".
func Plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Figure rounds a number to what a reader needs: three digits, or a whole number from 100 up.
func Figure(x float64) string {
	if x >= 100 && x < 1e15 {
		return strconv.FormatFloat(math.Round(x), 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'g', 3, 64)
}

// Percent gives a share as "80%" or "80.4%".
func Percent(share float64) string { return Figure(math.Round(share*1000)/10) + "%" }

// Seconds gives a length of time in seconds, minutes or hours.
func Seconds(s float64) string {
	switch {
	case s < 120:
		return Figure(math.Round(s*10)/10) + " s"
	case s < 120*60:
		return Figure(math.Round(s/60)) + " minutes"
	}
	return Figure(s/3600) + " hours"
}

// List gives "a", "a and b", "a, b and c" or, past the most to show, "a, b, c and 4 more".
func List[T ~string | ~int](items []T, most int) string {
	shown := make([]string, min(len(items), most))
	for i := range shown {
		shown[i] = fmt.Sprint(items[i])
	}
	if len(items) > most {
		shown = append(shown, strconv.Itoa(len(items)-most)+" more")
	}
	if len(shown) < 2 {
		return strings.Join(shown, "")
	}
	return strings.Join(shown[:len(shown)-1], ", ") + " and " + shown[len(shown)-1]
}
