// Package render writes results for people, as terminal text or as Markdown.
// Everything given to a [Page] is treated as text: it can neither steer a terminal nor become markup.
package render

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
)

// Page gathers blocks, with a blank line between them.
type Page struct {
	Markdown bool
	text     strings.Builder
}

func (p *Page) String() string { return p.text.String() }

// Printable replaces control characters, and those that reorder text, with their escapes.
func Printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// A zero-width space keeps a code host from making a mention, a reference or a link of the text.
var markdownEscaper = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "|", `\|`, "~", `\~`, "$", `\$`,
	"<", "&lt;", ">", "&gt;", "&", "&amp;", "@", "@&#8203;", "#", `\#&#8203;`, "://", ":&#8203;//", "www.", "www&#8203;.",
)

func (p *Page) escape(text string) string {
	if p.Markdown {
		return markdownEscaper.Replace(Printable(text))
	}
	return Printable(text)
}

func (p *Page) block(lines ...string) {
	if p.text.Len() > 0 {
		p.text.WriteByte('\n')
	}
	for _, line := range lines {
		p.text.WriteString(strings.TrimRight(line, " ") + "\n")
	}
}

// Heading starts a section.
func (p *Page) Heading(format string, args ...any) {
	text := p.escape(fmt.Sprintf(format, args...))
	if p.Markdown {
		text = "### " + text
	}
	p.block(text)
}

// Paragraph adds running text.
func (p *Page) Paragraph(format string, args ...any) { p.block(p.escape(fmt.Sprintf(format, args...))) }

// List adds one line for each item. It adds nothing for none.
func (p *Page) List(items []string) {
	lines := make([]string, len(items))
	for i, item := range items {
		lines[i] = "- " + p.escape(item)
	}
	if len(lines) > 0 {
		p.block(lines...)
	}
}

// Table adds rows under a header. A title that starts with > aligns its column to the right.
func (p *Page) Table(header []string, rows [][]string) {
	cells, widths := make([][]string, 1+len(rows)), make([]int, len(header))
	for r, row := range append([][]string{header}, rows...) {
		for c, cell := range row {
			if r == 0 {
				cell = strings.TrimPrefix(cell, ">")
			}
			cells[r] = append(cells[r], p.escape(cell))
			widths[c] = max(widths[c], uniseg.StringWidth(cells[r][c]))
		}
	}
	var lines []string
	for r, row := range cells {
		if p.Markdown {
			lines = append(lines, "| "+strings.Join(row, " | ")+" |")
			if r == 0 {
				lines = append(lines, markdownRule(header))
			}
			continue
		}
		for c, cell := range row {
			if padding := strings.Repeat(" ", widths[c]-uniseg.StringWidth(cell)); strings.HasPrefix(header[c], ">") {
				row[c] = padding + cell
			} else {
				row[c] = cell + padding
			}
		}
		lines = append(lines, strings.Join(row, "  "))
	}
	p.block(lines...)
}

func markdownRule(header []string) string {
	rule := []byte("|")
	for _, title := range header {
		if rule = append(rule, "---"...); strings.HasPrefix(title, ">") {
			rule = append(rule, ':')
		}
		rule = append(rule, '|')
	}
	return string(rule)
}

// Bar draws value as a share of full, 20 characters wide at the most.
func Bar(value, full float64) string {
	if value <= 0 || full <= 0 {
		return ""
	}
	eighths := max(1, int(math.Round(min(value/full, 1)*20*8)))
	return strings.Repeat("█", eighths/8) + []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}

// Clip shortens a text to about this many characters.
func Clip(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return text
}
