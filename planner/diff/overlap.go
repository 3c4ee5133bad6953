package diff

import (
	"container/heap"
	"slices"
)

// shared says that a row has this many partitions in common with a column.
type shared struct{ column, partitions int }

// bestOverlap pairs rows with columns so that the pairs share as many partitions as possible, and returns
// each row's column, or -1. It is the Hungarian method on a sparse table: each row in turn takes the
// cheapest chain of displacements, where every row has a spare column of its own that stands for "unpaired".
//
// With rows {A: 3, B: 2} and {A: 2}, a greedy choice shares 3; this gives the first row B, and shares 4.
func bestOverlap(rows [][]shared, columns int) []int {
	columnOf := slices.Repeat([]int{-1}, len(rows))
	rowOf := slices.Repeat([]int{-1}, columns+len(rows))
	price, gain := make([]int, len(rowOf)), make([]int, len(rows))
	for start := range rows {
		settled := map[int]displacement{}
		queue := &displacements{}
		offer := func(row, base int) {
			for _, s := range append(slices.Clip(rows[row]), shared{column: columns + row}) {
				if _, done := settled[s.column]; !done {
					heap.Push(queue, displacement{base - s.partitions + price[s.column], row, s, rowOf[s.column] >= 0})
				}
			}
		}
		offer(start, 0)
		var last displacement
		for {
			last = heap.Pop(queue).(displacement)
			if _, done := settled[last.column]; done {
				continue
			}
			settled[last.column] = last
			row := rowOf[last.column]
			if row < 0 {
				break
			}
			offer(row, last.cost+gain[row]-price[last.column])
		}
		for column, reached := range settled {
			price[column] += last.cost - reached.cost
		}
		for column := last.column; column >= 0; {
			step := settled[column]
			rowOf[column], gain[step.row] = step.row, step.partitions
			column, columnOf[step.row] = columnOf[step.row], column
		}
	}
	for row, column := range columnOf {
		if column >= columns {
			columnOf[row] = -1
		}
	}
	return columnOf
}

// displacement is a row's bid for a column, at the cost of the chain that leads to it.
type displacement struct {
	cost, row int
	shared
	taken bool
}

type displacements []displacement

func (q displacements) Len() int      { return len(q) }
func (q displacements) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q *displacements) Push(x any)   { *q = append(*q, x.(displacement)) }

// Less prefers a free column among equals, which ends the search at once.
func (q displacements) Less(i, j int) bool {
	return q[i].cost < q[j].cost || q[i].cost == q[j].cost && !q[i].taken && q[j].taken
}

func (q *displacements) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
