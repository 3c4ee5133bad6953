package optimise

// entry is a member in a queue. The lowest key comes first, and between equals the lowest tie.
type entry struct {
	key    float64
	tie    int32
	member int32
}

func (a entry) before(b entry) bool { return a.key < b.key || a.key == b.key && a.tie < b.tie }

// queue is a binary heap. It is written out because container/heap's indirect calls would double the cost of a large plan.
type queue []entry

func (q queue) init() {
	for k := len(q)/2 - 1; k >= 0; k-- {
		q.sink(k)
	}
}

// rekey changes the key of the first entry.
func (q queue) rekey(key float64) {
	q[0].key = key
	q.sink(0)
}

// drop removes the first entry.
func (q *queue) drop() {
	last := len(*q) - 1
	(*q)[0] = (*q)[last]
	if *q = (*q)[:last]; last > 0 {
		q.sink(0)
	}
}

func (q queue) sink(k int) {
	e := q[k]
	for child := 2*k + 1; child < len(q); child = 2*k + 1 {
		if child+1 < len(q) {
			// This is before, without branches: which child is first is a coin toss that the processor cannot predict.
			left, right := &q[child], &q[child+1]
			child += bit(right.key < left.key) | bit(right.key == left.key)&bit(right.tie < left.tie)
		}
		if !q[child].before(e) {
			break
		}
		q[k], k = q[child], child
	}
	q[k] = e
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// newQueue queues the members by key, and between equals in the order given.
func newQueue(members []int32, key func(int32) float64) queue {
	q := make(queue, len(members))
	for k, c := range members {
		q[k] = entry{key(c), int32(k), c}
	}
	q.init()
	return q
}

func (q *queue) add(e entry) {
	*q = append(*q, e)
	for k := len(*q) - 1; k > 0 && e.before((*q)[(k-1)/2]); k = (k - 1) / 2 {
		(*q)[k], (*q)[(k-1)/2] = (*q)[(k-1)/2], e
	}
}
