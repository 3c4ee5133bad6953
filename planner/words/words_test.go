package words

import "testing"

func TestWords(t *testing.T) {
	for _, c := range [][2]string{
		{Plural(1, "pod"), "1 pod"},
		{Plural(0, "pod"), "0 pods"},
		{Figure(1234567.8), "1234568"},
		{Figure(2.0 / 3), "0.667"},
		{Percent(0.8), "80%"},
		{Percent(0.8004), "80%"},
		{Percent(0.804), "80.4%"},
		{Seconds(90), "90 s"},
		{Seconds(600), "10 minutes"},
		{Seconds(9000), "2.5 hours"},
		{List([]int{}, 3), ""},
		{List([]int{1}, 3), "1"},
		{List([]string{"a", "b", "c"}, 3), "a, b and c"},
		{List([]int{1, 2, 3, 4, 5}, 3), "1, 2, 3 and 2 more"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
