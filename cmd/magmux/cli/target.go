package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"magmux/sockapi"
	"magmux/sockapi/client"
)

// A target is a pane of the session at sock.
type target struct {
	sock string
	pane sockapi.PaneRef
}

func (t target) String() string {
	if t.pane.Label != "" {
		return sockapi.SessionName(t.sock) + ":" + t.pane.Label
	}
	return fmt.Sprintf("%s:%d", sockapi.SessionName(t.sock), t.pane.ID)
}

// getPaneRefs returns the addresses of the pane arguments among fields.
func getPaneRefs(fields []*field) (refs []*sockapi.PaneRef) {
	for _, f := range fields {
		switch value := f.value.Addr().Interface().(type) {
		case *sockapi.PaneRef:
			refs = append(refs, value)
		case *[]sockapi.PaneRef:
			for index := range *value {
				refs = append(refs, &(*value)[index])
			}
		}
	}
	return refs
}

// connectToPanes connects to the session that has the panes, and reduces each SESSION:PANE among refs to PANE.
// With explicit, the session is never inferred from a label or from being the only one.
func (in *invocation) connectToPanes(
	ctx context.Context, refs []*sockapi.PaneRef, explicit bool,
) (*client.Client, error) {
	refs = slices.DeleteFunc(slices.Clone(refs), func(ref *sockapi.PaneRef) bool { return !ref.IsSet })
	if slices.ContainsFunc(refs, func(ref *sockapi.PaneRef) bool { return strings.Contains(ref.Label, ":") }) {
		return in.resolveAndConnect(ctx, refs, explicit)
	}
	if explicit {
		if err := in.requireSession(ctx); err != nil {
			return nil, err
		}
	}
	c, err := in.connect(ctx)
	isLabel := func(ref *sockapi.PaneRef) bool { return ref.Label != "" && ref.Label != "*" }
	if errors.Is(err, client.ErrSeveralSessions) && slices.ContainsFunc(refs, isLabel) {
		return in.resolveAndConnect(ctx, refs, explicit)
	}
	return c, err
}

func (in *invocation) resolveAndConnect(
	ctx context.Context, refs []*sockapi.PaneRef, explicit bool,
) (*client.Client, error) {
	resolver := targetResolver{defaultSock: client.LocateSocket(in.session), onlyDefault: in.session != ""}
	if in.session == "" && resolver.defaultSock != "" {
		resolver.defaultSock = client.FindCurrentSocket(ctx)
	}
	var first target
	for index, ref := range refs {
		found, err := resolver.resolve(ctx, *ref)
		if err == nil && explicit && found.pane == *ref {
			err = in.requireSession(ctx)
		}
		switch {
		case err != nil:
			return nil, err
		case index == 0:
			first = found
		case found.sock != first.sock:
			return nil, Usagef("%s and %s are in different sessions", first, found)
		}
		*ref = found.pane
	}
	in.session = first.sock
	return in.connect(ctx)
}

// A targetResolver finds the session of a pane argument. A label may contain a colon,
// so an argument that has one is tried both as a label and as SESSION:PANE.
type targetResolver struct {
	// defaultSock is the session of -s or MAGMUX_SOCK. If it is empty, a label is looked up in every session.
	defaultSock string
	// onlyDefault is set by -s.
	onlyDefault bool
}

func (r targetResolver) resolve(ctx context.Context, ref sockapi.PaneRef) (target, error) {
	qualified, session := r.parseQualified(ctx, ref.Label)
	if session.Hung {
		return qualified, nil // connecting reports it
	}
	matches, err := r.findUnqualified(ctx, ref)
	if hasPane(session, qualified.pane) {
		matches, err = append(matches, qualified), nil
	}
	switch {
	case err != nil && session.Sock == "":
		return target{}, err
	case len(matches) == 1:
		return matches[0], nil
	case len(matches) > 1:
		return target{}, fmt.Errorf("%w, and %q could mean any of %v; specify one as SESSION:PANE, or use -s",
			client.ErrSeveralSessions, ref.Label, matches)
	case session.Sock != "":
		return qualified, nil // its session reports that there is no such pane
	case qualified.sock == "":
		return target{}, sockapi.NoSuchPane.Errorf("no pane labelled %.128q (it may have been closed)", ref.Label)
	case r.onlyDefault && qualified.sock != r.defaultSock:
		return target{}, sockapi.NoSuchPane.Errorf("the session of -s has no pane %.128q", ref.Label)
	case qualified.pane.Label == "":
		return target{}, fmt.Errorf("%w on %s", client.ErrNoSession, qualified.sock)
	}
	return target{}, sockapi.NoSuchPane.Errorf("no session named %s is running, and no pane is labelled %.128q",
		sockapi.SessionName(qualified.sock), ref.Label)
}

// parseQualified reads text as SESSION:PANE. The session is the zero value unless it is running and may be used.
func (r targetResolver) parseQualified(ctx context.Context, text string) (target, client.Session) {
	name, pane, _ := strings.Cut(text, ":")
	if pane == "" {
		return target{}, client.Session{}
	}
	qualified := target{client.LocateSocket(name), sockapi.ParsePane(pane)}
	if name == "" || r.defaultSock != "" && name == sockapi.SessionName(r.defaultSock) {
		qualified.sock = r.defaultSock
	}
	if qualified.sock == "" || r.onlyDefault && qualified.sock != r.defaultSock {
		return qualified, client.Session{}
	}
	session, _ := client.QuerySession(ctx, qualified.sock) // an error leaves the zero value
	return qualified, session
}

// findUnqualified returns the panes that ref could mean, taken as an id or a label.
func (r targetResolver) findUnqualified(ctx context.Context, ref sockapi.PaneRef) (matches []target, err error) {
	sessions := make([]client.Session, 1)
	if r.defaultSock == "" {
		sessions, err = client.Sessions(ctx, "")
	} else {
		sessions[0], err = client.QuerySession(ctx, r.defaultSock)
	}
	switch {
	case err != nil:
		return nil, err
	case len(sessions) == 0:
		return nil, fmt.Errorf("%w in %s", client.ErrNoSession, client.GetSocketDirectory())
	case len(sessions) > 1 && ref.Label == "":
		return nil, fmt.Errorf("%w; specify pane %d as SESSION:%[2]d, or use -s", client.ErrSeveralSessions, ref.ID)
	}
	for _, session := range sessions {
		switch {
		case session.Hung && len(sessions) > 1:
			return nil, fmt.Errorf("session %s is %w, and may have a pane %q; specify it as SESSION:PANE, or use -s",
				session.Name, client.ErrNotResponding, ref.Label)
		case ref.Label == "" || hasPane(session, ref):
			matches = append(matches, target{session.Sock, ref})
		case session.Hung:
			return nil, fmt.Errorf("session %s is %w", session.Name, client.ErrNotResponding)
		}
	}
	return matches, nil
}

func hasPane(session client.Session, ref sockapi.PaneRef) bool {
	return slices.ContainsFunc(session.Panes, func(p sockapi.PaneState) bool { return !p.Closed && ref.Matches(p) })
}
