package diff

import (
	"math/rand/v2"
	"testing"
)

func mostShared(rows [][]shared, used int) int {
	if len(rows) == 0 {
		return 0
	}
	best := mostShared(rows[1:], used)
	for _, s := range rows[0] {
		if used&(1<<s.column) == 0 {
			best = max(best, s.partitions+mostShared(rows[1:], used|1<<s.column))
		}
	}
	return best
}

func TestBestOverlapEqualsExhaustiveSearch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		rows, columns := make([][]shared, 1+random.IntN(6)), 1+random.IntN(6)
		for row := range rows {
			for column := range columns {
				if random.IntN(3) > 0 {
					rows[row] = append(rows[row], shared{column, 1 + random.IntN(6)})
				}
			}
		}
		total, used := 0, map[int]bool{}
		for row, column := range bestOverlap(rows, columns) {
			if column >= 0 && used[column] {
				t.Fatalf("%v: column %d is paired twice", rows, column)
			}
			used[column] = true
			for _, s := range rows[row] {
				if s.column == column {
					total += s.partitions
				}
			}
		}
		if want := mostShared(rows, 0); total != want {
			t.Fatalf("%v: the pairs share %d, and the best share %d", rows, total, want)
		}
	}
}
