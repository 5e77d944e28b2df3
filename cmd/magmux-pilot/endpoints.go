package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"charm.land/fantasy"
	"charm.land/fantasy/providers/anthropic"
	"charm.land/fantasy/providers/openaicompat"
)

const defaultModel = "anthropic/claude-sonnet-5"

// httpClient follows no redirects, which could send Anthropic's key header to another host.
var httpClient = &http.Client{
	Timeout:       10 * time.Minute,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// An endpoint is a model API and the environment variables that configure it.
type endpoint struct {
	name                     string
	keyVariable, urlVariable string
	defaultURL               string
	// keyOptional allows self-hosted servers, which often need no key.
	keyOptional bool
	newProvider func(url, key string) (fantasy.Provider, error)
	modelsPath  string
	newHeaders  func(key string) http.Header
}

var endpoints = []endpoint{
	{
		name: "anthropic", keyVariable: "ANTHROPIC_API_KEY", urlVariable: "ANTHROPIC_BASE_URL",
		defaultURL: "https://api.anthropic.com", modelsPath: "/v1/models?limit=1000",
		newProvider: func(url, key string) (fantasy.Provider, error) {
			return anthropic.New(
				anthropic.WithBaseURL(url), anthropic.WithAPIKey(key), anthropic.WithHTTPClient(httpClient),
			)
		},
		newHeaders: func(key string) http.Header {
			return http.Header{"X-Api-Key": {key}, "Anthropic-Version": {"2023-06-01"}}
		},
	},
	{
		name: "openai", keyVariable: "OPENAI_API_KEY", urlVariable: "OPENAI_BASE_URL", keyOptional: true,
		defaultURL: "https://api.openai.com/v1", modelsPath: "/models",
		newProvider: func(url, key string) (fantasy.Provider, error) {
			return openaicompat.New(
				openaicompat.WithBaseURL(url), openaicompat.WithAPIKey(key), openaicompat.WithHTTPClient(httpClient),
			)
		},
		newHeaders: func(key string) http.Header { return http.Header{"Authorization": {"Bearer " + key}} },
	},
}

func (e endpoint) getKey() string { return getTrimmedEnv(e.keyVariable) }

func (e endpoint) getURL() string {
	return strings.TrimRight(cmp.Or(getTrimmedEnv(e.urlVariable), e.defaultURL), "/")
}

func (e endpoint) isConfigured() bool {
	return e.getKey() != "" || e.keyOptional && getTrimmedEnv(e.urlVariable) != ""
}

// checkURL rejects the URL components that can hold a secret, because errors quote the URL.
func (e endpoint) checkURL() error {
	u, err := url.Parse(e.getURL())
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || u.User != nil || u.RawQuery != "" {
		return fmt.Errorf("%s must be an http or https URL, with no user, password or query", e.urlVariable)
	}
	return nil
}

// checkAuthStatus returns an error for status 401 or 403. It replaces the endpoint's message, which may quote part of
// the key.
func (e endpoint) checkAuthStatus(status int) error {
	if status != http.StatusUnauthorized && status != http.StatusForbidden {
		return nil
	}
	return fmt.Errorf("%s refused the key in %s (HTTP %d)", e.name, e.keyVariable, status)
}

// A model is a model name at an endpoint.
type model struct {
	endpoint endpoint
	name     string
}

func (m model) String() string { return m.endpoint.name + "/" + m.name }

func resolveModel(modelFlag string) (model, error) {
	for _, e := range endpoints {
		name, hasPrefix := strings.CutPrefix(cmp.Or(modelFlag, defaultModel), e.name+"/")
		switch {
		case !hasPrefix:
		case name == "":
			return model{}, fmt.Errorf("--model needs a name after %s/", e.name)
		case e.isConfigured():
			return model{e, name}, e.checkURL()
		case modelFlag != "":
			return model{}, fmt.Errorf("%s needs %s", modelFlag, e.keyVariable)
		}
	}
	for _, e := range endpoints {
		if e.isConfigured() && modelFlag == "" {
			return model{}, fmt.Errorf("%s has no default model: name one with --model", e.name)
		} else if e.isConfigured() {
			return model{e, modelFlag}, e.checkURL()
		}
	}
	return model{}, errors.New("no endpoint is set up: set ANTHROPIC_API_KEY, OPENAI_API_KEY or OPENAI_BASE_URL")
}

func (m model) open(ctx context.Context) (fantasy.LanguageModel, error) {
	provider, err := m.endpoint.newProvider(m.endpoint.getURL(), m.endpoint.getKey())
	if err != nil {
		return nil, err
	}
	return provider.LanguageModel(ctx, m.name)
}

// wrapError adds context to the error of a model request.
func (m model) wrapError(err error) error {
	if failure, ok := errors.AsType[*fantasy.ProviderError](err); ok {
		if authErr := m.endpoint.checkAuthStatus(failure.StatusCode); authErr != nil {
			return authErr
		}
	}
	return fmt.Errorf("%s: %w", m, err)
}
