package main

import (
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"magmux/sockapi"
)

const (
	listModelsTimeout = 20 * time.Second
	maxModelListSize  = 16 << 20
)

// checkEndpoints prints the status of each endpoint, and fails if the endpoint of modelFlag is unusable.
func checkEndpoints(ctx context.Context, modelFlag string, out console) error {
	errorsByEndpoint := map[string]error{}
	for _, e := range endpoints {
		if !e.isConfigured() {
			out.printf("%s: %s is not set", e.name, e.keyVariable)
			continue
		}
		switch names, err := e.listModels(ctx); {
		case err != nil:
			errorsByEndpoint[e.name] = err
			out.printf("%s: %v", e.name, err)
		case len(names) == 0:
			out.printf("%s: %s responds, but lists no models", e.name, e.getURL())
		default:
			out.printf("%s: %s offers\n  %s", e.name, e.getURL(), strings.Join(names, "\n  "))
		}
	}
	m, err := resolveModel(modelFlag)
	err = errors.Join(err, errorsByEndpoint[m.endpoint.name])
	if err == nil {
		out.printf("a run would use %s", m)
	}
	return err
}

// listModels uses no tokens. It returns nil if the server has no model list.
func (e endpoint) listModels(ctx context.Context) ([]string, error) {
	if err := e.checkURL(); err != nil {
		return nil, err
	}
	ctx, stop := context.WithTimeout(ctx, listModelsTimeout)
	defer stop()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, e.getURL()+e.modelsPath, nil)
	if err != nil {
		return nil, err
	}
	request.Header = e.newHeaders(e.getKey())
	response, err := httpClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	switch status := response.StatusCode; {
	case status == http.StatusNotFound:
		return nil, nil
	case e.checkAuthStatus(status) != nil:
		return nil, e.checkAuthStatus(status)
	case status != http.StatusOK:
		return nil, fmt.Errorf("%s answered HTTP %d", e.getURL(), status)
	}
	var list struct{ Data []struct{ ID string } }
	body := io.LimitReader(response.Body, maxModelListSize)
	if err := json.UnmarshalRead(body, &list, sockapi.DecodeOptions); err != nil {
		return nil, fmt.Errorf("cannot read the models of %s: %w", e.getURL(), err)
	}
	var names []string
	for _, entry := range list.Data {
		names = append(names, e.name+"/"+entry.ID)
	}
	slices.Sort(names)
	return names, nil
}
