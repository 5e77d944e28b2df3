package eventloop

import (
	"sync"
	"sync/atomic"
	"time"

	"magmux/model/effect"
	"magmux/panes/proc"
	"magmux/sockapi/nowait"
)

const (
	// targetBatchDuration is how long one batch of output should occupy the loop.
	targetBatchDuration = 2 * time.Millisecond
	minBatchSize        = 256
)

// An outputStream is the flow control of one process's output.
type outputStream struct {
	// queue runs the slow work that the output causes. The next batch waits for it, so the work cannot accumulate.
	queue *workQueue
	// scanGeneration is incremented to cancel the queued scans.
	scanGeneration atomic.Int64
	// batchSize limits the bytes in the next batch.
	batchSize atomic.Int64
	// unreadSizes receives, for each Output, the number of its bytes that must be delivered again.
	unreadSizes chan int

	// readerDone is non-nil while the output is being read. Only the loop accesses it and isTerminated.
	readerDone   <-chan struct{}
	isTerminated bool
}

func newOutputStream(d *dispatcher) *outputStream {
	stream := &outputStream{queue: newWorkQueue(d), unreadSizes: make(chan int, 1)}
	stream.batchSize.Store(proc.BatchSize)
	return stream
}

// adjustBatchSize sets the size of the next batch, given that the loop took duration for byteCount bytes.
func (stream *outputStream) adjustBatchSize(byteCount int, duration time.Duration) {
	size := min(proc.BatchSize, 2*stream.batchSize.Load())
	if duration > targetBatchDuration {
		size = max(minBatchSize, int64(byteCount)*int64(targetBatchDuration)/int64(duration))
	}
	stream.batchSize.Store(size)
}

func (stream *outputStream) cancelScans() { stream.scanGeneration.Add(1) }

// outputStreams reads the output of every process, and runs the scans and the log and image writes that it causes.
type outputStreams struct {
	dispatcher *dispatcher
	priority   *inputPriority
	writeLog   func(effect.WriteLog) error
	byRun      map[effect.RunID]*outputStream
	// unreadSize is the number of bytes of the current Output that the model has not consumed.
	unreadSize int
	// pendingWrites counts the queued log and image writes.
	pendingWrites sync.WaitGroup
}

// getStream returns the stream of run, creating it if necessary. It exists until both Terminate and OutputClosed.
func (s *outputStreams) getStream(run effect.RunID) *outputStream {
	stream := s.byRun[run]
	if stream == nil {
		stream = newOutputStream(s.dispatcher)
		s.byRun[run] = stream
	}
	return stream
}

// startReader starts sending the output and the exit status of process to the loop.
func (s *outputStreams) startReader(run effect.RunID, process *proc.Process) {
	stream := s.getStream(run)
	done := make(chan struct{})
	stream.readerDone = done
	s.dispatcher.Go(func() {
		defer close(done)
		defer s.dispatcher.Send(effect.OutputClosed{Run: run})
		process.ReadOutput(
			func() int { return min(s.priority.throttleOutput(run), int(stream.batchSize.Load())) },
			func(data []byte) { s.deliverOutput(run, stream, data) },
			func(status int) { s.dispatcher.Send(effect.Exited{Run: run, Status: status}) },
		)
	})
}

// deliverOutput sends data to the loop, in several messages if it is too expensive for one. Between those, the loop
// serves other panes, clients and the keyboard.
func (s *outputStreams) deliverOutput(run effect.RunID, stream *outputStream, data []byte) {
	for {
		stream.queue.waitUntilEmpty()
		s.priority.runSerialized(run, func() { s.dispatcher.Send(effect.Output{Run: run, Data: data, Bounded: true}) })
		select {
		case unreadSize := <-stream.unreadSizes:
			if unreadSize == 0 {
				return
			}
			data = data[len(data)-unreadSize:]
			nowait.Yield()
		case <-s.dispatcher.loopDone:
			return
		}
	}
}

// acknowledgeBatch unblocks deliverOutput, after the model has spent duration on an Output of batchSize bytes.
func (s *outputStreams) acknowledgeBatch(stream *outputStream, batchSize int, duration time.Duration) {
	stream.adjustBatchSize(batchSize-s.unreadSize, duration)
	stream.unreadSizes <- s.unreadSize
	s.unreadSize = 0
}

func (s *outputStreams) markTerminated(run effect.RunID) {
	stream := s.getStream(run)
	stream.cancelScans()
	stream.isTerminated = true
	if stream.readerDone == nil {
		delete(s.byRun, run)
	}
}

func (s *outputStreams) markClosed(run effect.RunID) {
	stream := s.getStream(run)
	stream.readerDone = nil
	if stream.isTerminated {
		delete(s.byRun, run)
	}
}

func (s *outputStreams) listReaderDoneChannels() (channels []<-chan struct{}) {
	for _, stream := range s.byRun {
		if stream.readerDone != nil {
			channels = append(channels, stream.readerDone)
		}
	}
	return channels
}

func (s *outputStreams) queueScan(e effect.Scan) {
	stream := s.getStream(e.Run)
	generation := stream.scanGeneration.Load()
	stream.queue.addJob(func() {
		slice := timeSlice{startTime: time.Now()}
		hits := e.Patterns.Scan(e.Lines, func() bool {
			slice.yieldIfExpired()
			return stream.scanGeneration.Load() == generation
		})
		s.dispatcher.Send(effect.Scanned{Run: e.Run, Matches: hits, Lines: e.Lines})
	})
}

func (s *outputStreams) cancelAllScans() {
	for _, stream := range s.byRun {
		stream.cancelScans()
	}
}

func (s *outputStreams) queueLogWrite(e effect.WriteLog) {
	s.pendingWrites.Add(1)
	s.getStream(e.Run).queue.addJob(func() {
		defer s.pendingWrites.Done()
		if err := s.writeLog(e); err != nil {
			s.dispatcher.reportFailure(err.Error())
		}
	})
}

// queueImageWrite uses the stream's queue, so that a flood of images slows its own process and uses bounded memory.
func (s *outputStreams) queueImageWrite(e effect.SaveImage) {
	s.pendingWrites.Add(1)
	s.getStream(e.Run).queue.addJob(func() {
		err := func() error {
			defer s.pendingWrites.Done()
			defer pruneImages(e.Dir)
			return writeImage(e.Image)
		}()
		if err != nil {
			s.dispatcher.Send(effect.TaskCompleted{Text: "image not saved: " + err.Error(), Failed: true})
		}
	})
}
