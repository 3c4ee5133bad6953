package predict

// A standing orders members by their count of partitions, in the high half, and then by their rank.
type standing uint64

const onePartition standing = 1 << 32

func (s standing) count() int32 { return int32(s >> 32) }
func (s standing) rank() int32  { return int32(s) }

// A queue finds the lowest standing among some members. It is a tournament tree: node 1 is the root, the
// children of node i are 2i and 2i+1, and the leaves are the upper half.
type queue []standing

// load refills the queue with members, and notes the leaf of each.
func (q queue) load(members []int32, standings []standing, leaf []int32) queue {
	n := len(members)
	if cap(q) < 2*n {
		q = make(queue, 2*n)
	}
	q = q[:2*n]
	for i, member := range members {
		q[n+i], leaf[member] = standings[member], int32(n+i)
	}
	for i := n - 1; i > 0; i-- {
		q[i] = min(q[2*i], q[2*i+1])
	}
	return q
}

func (q queue) lowest() standing { return q[1] }

func (q queue) set(leaf int32, s standing) {
	for q[leaf] = s; leaf > 1; q[leaf] = s {
		s, leaf = min(s, q[leaf^1]), leaf/2
	}
}
