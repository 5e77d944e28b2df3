package eventloop

import "sync"

// A workQueue runs jobs in order, outside the loop. It has a goroutine only while it has jobs.
type workQueue struct {
	dispatcher *dispatcher

	mu   sync.Mutex
	jobs []func()
	// emptied is signaled when jobs becomes empty.
	emptied sync.Cond
}

func newWorkQueue(d *dispatcher) *workQueue {
	q := &workQueue{dispatcher: d}
	q.emptied.L = &q.mu
	return q
}

func (q *workQueue) addJob(job func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.jobs = append(q.jobs, job)
	if len(q.jobs) == 1 {
		q.dispatcher.Go(q.runJobs)
	}
}

func (q *workQueue) runJobs() {
	q.mu.Lock()
	for len(q.jobs) > 0 {
		job := q.jobs[0]
		q.mu.Unlock()
		job()
		q.mu.Lock()
		q.jobs[0] = nil
		q.jobs = q.jobs[1:]
	}
	q.emptied.Broadcast()
	q.mu.Unlock()
}

func (q *workQueue) waitUntilEmpty() {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.jobs) > 0 {
		q.emptied.Wait()
	}
}
