package eventloop

import (
	"encoding/json/v2"
	"os"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"magmux/model/tty"
	"magmux/sockapi"
	"magmux/sockapi/nowait"
)

// detachMessageTimeout bounds the write of a detach message.
const detachMessageTimeout = time.Second

// An attachClient is the connection to a client that has passed its terminal to the session.
type attachClient struct {
	files         sockapi.Files
	controlSocket *os.File
	// device identifies the client's terminal.
	device os.FileInfo
}

func (c *attachClient) hasDisconnected() bool {
	n, _, err := unix.Recvfrom(getDescriptor(c.controlSocket), make([]byte, 1), unix.MSG_PEEK)
	return n == 0 && err == nil
}

// readControlMessages forwards the client's messages about terminal to the loop, until the client disconnects.
func (c *attachClient) readControlMessages(d *dispatcher, terminal *tty.Terminal) {
	rawConn, _ := c.controlSocket.SyscallConn() // fails only for a nil file
	reader := nowait.NewReader(rawConn)
	for buffer := make([]byte, 64); ; {
		n, err := reader.Read(buffer)
		switch received := string(buffer[:n]); {
		case err != nil:
			terminal.RestoreNow() // without waiting for the loop: the shell is already using the terminal
			d.Send(tty.Disconnected{Terminal: terminal})
			return
		case strings.ContainsRune(received, sockapi.ControlDetach):
			d.Send(tty.Disconnected{Terminal: terminal})
		case strings.ContainsRune(received, sockapi.ControlResize):
			d.Send(terminalResized{terminal})
		}
	}
}

// sendDetachMessage flushes the recording, sends message and closes the connection. terminal must be restored first.
func (c *attachClient) sendDetachMessage(terminal *tty.Terminal, message sockapi.DetachMessage) {
	if err := terminal.Recorder.Flush(); err != nil {
		message.Report = append(message.Report, err.Error())
	}
	message.RestoreFailed = terminal.RestoreFailed()
	_ = c.controlSocket.SetWriteDeadline(time.Now().Add(detachMessageTimeout))
	// The write fails if the client has exited.
	_ = json.MarshalWrite(c.controlSocket, message, sockapi.EncodeOptions, sockapi.ByteStringOptions)
	c.files.Close()
}
