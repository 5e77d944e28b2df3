package client_test

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"magmux/sockapi"
	"magmux/sockapi/client"
	"magmux/sockapi/expect"
	"magmux/sockapi/sockettest"
)

func expectError(t *testing.T, err error, causes ...error) {
	t.Helper()
	for _, cause := range causes {
		if !errors.Is(err, cause) {
			t.Errorf("actual the error %v, expected %v", err, cause)
		}
	}
}

func TestEveryVerbHasAMethodThatSendsIt(t *testing.T) {
	c, session := dialFakeSession(t)
	for _, verb := range sockapi.Verbs {
		name := ""
		for word := range strings.SplitSeq(verb.Name, "_") {
			name += strings.ToUpper(word[:1]) + word[1:]
		}
		method := reflect.ValueOf(c).MethodByName(name)
		if !method.IsValid() {
			t.Errorf("the verb %s needs the method %s in verbs.go", verb.Name, name)
			continue
		}
		args := []reflect.Value{reflect.ValueOf(newTimeoutContext(t)), reflect.Zero(verb.Args)}
		wait := startCall(func() ([]reflect.Value, error) { return method.Call(args[:method.Type().NumIn()]), nil })
		request := session.readRequest()
		session.sendReply(request, `"ok":true,"result":{}`)
		results, _ := wait()
		expect.Equal(t, "the verb", request.Verb.Name, verb.Name)
		expect.Equal(t, "the error", results[len(results)-1].Interface(), nil)
	}
}

func TestOutOfOrderRepliesAreMatchedByID(t *testing.T) {
	c, session := dialFakeSession(t)
	capture := func() (sockapi.CaptureResult, error) { return c.Capture(newTimeoutContext(t), sockapi.CaptureArgs{}) }
	first, firstRequest := startCall(capture), session.readRequest()
	second, secondRequest := startCall(capture), session.readRequest()
	session.sendReply(secondRequest, `"ok":false,"code":"no_such_pane","error":"gone"`)
	session.sendReply(firstRequest, `"ok":true,"result":{"text":"one"}`)
	expect.NoError(t, session.conn.Close())

	result, err := first()
	expect.NoError(t, err)
	expect.Equal(t, "the text", result.Text, "one")
	_, err = second()
	expectError(t, err, sockapi.NoSuchPane)
	expect.Equal(t, "a timeout", errors.Is(err, sockapi.Timeout), false)
	_, err = capture()
	expectError(t, err, client.ErrClosed)
}

func TestContextDeadlineReturnsSessionTimeoutError(t *testing.T) {
	c, session := dialFakeSession(t)
	ctx := &manualDeadlineContext{Context: t.Context(), done: make(chan struct{})}
	wait := startCall(func() (sockapi.WaitResult, error) { return c.Wait(ctx, sockapi.WaitArgs{}) })
	request := session.readRequest()
	if ms := request.Args.(*sockapi.WaitArgs).TimeoutMS; ms <= 0 || ms > int(time.Hour.Milliseconds())+1 {
		t.Errorf("an hour's deadline became timeout_ms %d", ms)
	}
	close(ctx.done)
	session.sendReply(request, `"ok":false,"code":"timeout","error":"still working","turn":4`)
	_, err := wait()
	expectError(t, err, sockapi.Timeout, context.DeadlineExceeded)
	expected := sockapi.Error{Code: sockapi.Timeout, Message: "still working", Turn: 4}
	expect.Equal(t, "the error", *sockapi.AsError(err), expected)
}

// A manualDeadlineContext expires when the test closes done.
type manualDeadlineContext struct {
	context.Context
	done chan struct{}
}

func (e *manualDeadlineContext) Deadline() (time.Time, bool) { return time.Now().Add(time.Hour), true }
func (e *manualDeadlineContext) Done() <-chan struct{}       { return e.done }

func (e *manualDeadlineContext) Err() error {
	select {
	case <-e.done:
		return context.DeadlineExceeded
	default:
		return nil
	}
}

func TestCanceledWaitSendsCancelAndReturnsWithoutReply(t *testing.T) {
	c, session := dialFakeSession(t)
	ctx, cancel := context.WithCancel(t.Context())
	wait := startCall(func() (sockapi.WaitResult, error) { return c.Wait(ctx, sockapi.WaitArgs{}) })
	request := session.readRequest()
	cancel()
	expect.Equal[any](t, "the cancel", session.readRequest().Args, &sockapi.CancelArgs{Request: request.ID})
	_, err := wait()
	expectError(t, err, sockapi.Canceled, context.Canceled)
}

func TestCallCanceledMidLineDoesNotCorruptNextRequest(t *testing.T) {
	c, session := dialFakeSession(t)
	ctx, cancel := context.WithCancel(t.Context())
	long := strings.Repeat("x", 4<<20)
	wait := startCall(func() (sockapi.SendResult, error) { return c.Send(ctx, sockapi.SendArgs{Text: &long}) })
	_, err := session.lines.Peek(1)
	expect.NoError(t, err)
	cancel()
	_, err = wait()
	expectError(t, err, context.Canceled)

	startCall(func() (sockapi.ListResult, error) { return c.List(t.Context()) })
	verbs := []string{session.readRequest().Verb.Name, session.readRequest().Verb.Name}
	expect.Equal(t, "the verbs", verbs, []string{"send", "list"})
}

func TestOverlongRequestIsNotSent(t *testing.T) {
	c, _ := dialFakeSession(t)
	args := sockapi.StatusArgs{Text: strings.Repeat("x", sockapi.MaxLineBytes)}
	expectError(t, c.Status(newTimeoutContext(t), args), sockapi.BadRequest)
}

func TestEventsAreDecodedAndUnknownTypesPreserved(t *testing.T) {
	c, session := dialFakeSession(t)
	const future = `{"when":1,"type":"future"}`
	session.writeLine(`{"type":"snapshot","panes":[]}` + "\n" + `{"type":"snapshot","pane":3}` + "\n" + future)
	session.writeLine(`{"type":"output","pane":1,"data":"aGk="}`)
	session.writeLine(`{"type":"output","pane":1,"data":"aGk=","more":1}`)
	expect.NoError(t, session.conn.Close())
	output := sockapi.Output{Pane: 1, Data: []byte("hi")}
	expect.Equal(t, "the events", slices.Collect(c.Events().All(newTimeoutContext(t))), []sockapi.Event{
		sockapi.Snapshot{Panes: []sockapi.PaneState{}}, sockapi.PaneSnapshot{Pane: 3},
		sockapi.Unknown{Type: "future", Line: []byte(future)}, output, output,
	})
	_, err := c.Events().Next(newTimeoutContext(t))
	expectError(t, err, io.EOF)
}

func TestUnreadEventsAreDroppedAndCountedWithoutBlocking(t *testing.T) {
	c, session := dialFakeSession(t)
	const each, chunk, lostInSession = 3000, 6000, 7
	exit := `{"type":"exit","lastLine":"` + strings.Repeat("x", 1000) + `"}`
	output := string(sockapi.EncodeEvent(sockapi.Output{Pane: 2, Data: make([]byte, chunk)}))
	for range each {
		session.writeLine(output + exit)
	}
	session.writeLine(`{"type":"events_dropped","count":7}` + "\n" + `{"type":"results"}`)
	expect.NoError(t, session.conn.Close())
	<-c.Done()

	var events, bytes, lostEvents, lostBytes int
	var last sockapi.Event
	for last = range c.Events().All(newTimeoutContext(t)) {
		switch e := last.(type) {
		case sockapi.Exit:
			events++
		case sockapi.Output:
			bytes += len(e.Data)
		case sockapi.EventsDropped:
			lostEvents += e.Count
		case sockapi.OutputDropped:
			lostBytes += e.Bytes
		}
	}
	expect.Equal(t, "losses of both kinds", []bool{lostEvents > lostInSession, lostBytes > 0}, []bool{true, true})
	expect.Equal(t, "events read and lost", events+lostEvents, each+lostInSession)
	expect.Equal(t, "bytes read and lost", bytes+lostBytes, each*chunk)
	expect.Equal(t, "Lost", c.Events().Lost(), lostEvents)
	expect.Equal(t, "LostOutput", c.Events().LostOutput(2), lostBytes)
	expect.Equal[sockapi.Event](t, "the last event", last, sockapi.Results{})
}

func TestSessionsSkipsStaleSocketsAndMarksHungSessions(t *testing.T) {
	dir := sockettest.CreateDirectory(t)
	sessions, err := client.Sessions(newTimeoutContext(t), dir+"/none")
	expect.NoError(t, err)
	expect.Equal(t, "the sessions", sessions, []client.Session{})

	hung, dead := listen(t, dir, "hung"), listen(t, dir, "dead")
	dead.SetUnlinkOnClose(false)
	expect.NoError(t, dead.Close())
	expect.NoError(t, os.Symlink(hung.Addr().String(), sockapi.SocketPath(dir, "link")))
	sessions, err = client.Sessions(newTimeoutContext(t), dir)
	expect.NoError(t, err)
	expected := []client.Session{{Name: "hung", Sock: hung.Addr().String(), PID: os.Getpid(), Hung: true}}
	expect.Equal(t, "the sessions", sessions, expected)
}

func TestAnotherUsersSocketIsNeitherListedNorDialled(t *testing.T) {
	dir := sockettest.CreateDirectory(t)
	sock := listen(t, dir, "theirs").Addr().String()
	if os.Chown(sock, os.Geteuid()+1, -1) != nil {
		t.Skip("only root can give a socket away")
	}
	sessions, err := client.Sessions(newTimeoutContext(t), dir)
	expect.NoError(t, err)
	expect.Equal(t, "the sessions", len(sessions), 0)
	_, err = client.Dial(newTimeoutContext(t), sock)
	expectError(t, err, fs.ErrPermission)
}
