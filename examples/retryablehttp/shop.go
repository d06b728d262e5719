// Package shop charges a card through hashicorp/go-retryablehttp, first with a bug and then without.
package shop

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"

	"github.com/hashicorp/go-retryablehttp"
)

// ChargeWithDefaults has the bug. The library repeats a POST whose reply was lost,
// and with no idempotency key the repeat is a second charge.
func ChargeWithDefaults(ctx context.Context, url string, client *http.Client) error {
	_, err := post(ctx, retrying(client), url+"/payments/charge", "", nil)
	return err
}

// Charge is the repair. Its key is the order's own, so it outlasts a crash. It asks until it has an
// answer, even after a cancel, since only the answer says whether there is a charge to refund.
func Charge(ctx context.Context, url string, client *http.Client) error {
	c := retrying(client)
	c.RetryMax = math.MaxInt
	c.CheckRetry = func(ctx context.Context, response *http.Response, err error) (bool, error) {
		if err == nil && response.StatusCode == http.StatusConflict { // an earlier try is still being worked on
			return true, nil
		}
		return retryablehttp.DefaultRetryPolicy(ctx, response, err)
	}
	steadfast := context.WithoutCancel(ctx)
	charge, err := post(steadfast, c, url+"/payments/charge", url, nil)
	if err != nil || ctx.Err() == nil {
		return err
	}
	_, err = post(steadfast, c, url+"/payments/refund", "", charge)
	return errors.Join(ctx.Err(), err)
}

func retrying(client *http.Client) *retryablehttp.Client {
	c := retryablehttp.NewClient()
	c.HTTPClient, c.Logger = client, nil
	return c
}

func post(ctx context.Context, c *retryablehttp.Client, url, key string, body []byte) ([]byte, error) {
	request, err := retryablehttp.NewRequestWithContext(ctx, http.MethodPost, url, body)
	if err != nil {
		return nil, err
	}
	if key != "" {
		request.Header.Set("Idempotency-Key", key)
	}
	response, err := c.Do(request)
	if err != nil {
		return nil, err
	}
	reply, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s", response.Status, reply)
	}
	return reply, errors.Join(err, response.Body.Close())
}
