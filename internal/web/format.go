package web

import (
	"fmt"
	"html/template"
	"math"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"planner/internal/render"
	"planner/planner"
	"planner/planner/words"
)

// The most characters shown of a name, and of a sentence or a list of partitions.
const nameLength, textLength = 80, 400

var formats = template.FuncMap{
	"groupURL":     groupURL,
	"planURL":      planURL,
	"plural":       plural,
	"percent":      words.Percent,
	"figure":       figure,
	"wholePercent": func(share float64) string { return figure(math.Round(100*share)) + "%" },
	"count":        func(n int) string { return grouped.Sprint(n) },
	"messages":     func(n int64) string { return grouped.Sprint(n) },
	"multiple":     multiple,
	"position":     func(percent float64) string { return fmt.Sprintf("%.2f%%", percent) },
	"name":         func(text string) string { return shorten(text, nameLength) },
	"text":         func(text string) string { return shorten(text, textLength) },
	"lines":        printableLines,
	"whole":        render.Printable,
	"quotes":       func(text string) []string { return strings.Split(shorten(text, textLength), "`") },
	"odd":          func(i int) bool { return i%2 == 1 },
	"sentence":     sentence,
	"set":          func(set planner.Partitions) string { return shorten(set.String(), textLength/2) },
	"when":         func(t time.Time) string { return t.UTC().Format("2 Jan 2006, 15:04 MST") },
	"ago": func(t time.Time) string {
		return words.Seconds(max(0, time.Since(t).Round(time.Second).Seconds())) + " ago"
	},
	"spaced": func(code string) string { return strings.NewReplacer("_", " ", "-", " ").Replace(code) },
	"join":   func(items []string) string { return words.List(items, 3) },
}

var grouped = message.NewPrinter(language.English)

func plural(n int, noun string) string {
	_, noun, _ = strings.Cut(words.Plural(n, noun), " ")
	return grouped.Sprint(n) + " " + noun
}

func figure(x float64) string {
	if x >= 1000 && x < 1e15 {
		return grouped.Sprintf("%.0f", x)
	}
	return words.Figure(x)
}

func multiple(x float64) string {
	if x >= 100 {
		return figure(x) + "×"
	}
	return fmt.Sprintf("%.2f×", x)
}

// shorten also shows control characters as escapes, so that no name can reorder the text around it.
func shorten(text string, most int) string {
	return render.Clip(render.Printable(render.Clip(text, most)), most)
}

// sentence capitalises and ends a text that is known not to start with a name.
func sentence(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return shorten(string(unicode.ToUpper(first))+strings.TrimSuffix(text[size:], "."), textLength) + "."
}

// printableLines is [render.Printable] for a text that keeps its line breaks.
func printableLines(text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, render.Printable(strings.TrimRight(line, "\r\n")))
	}
	return strings.Join(lines, "\n")
}
