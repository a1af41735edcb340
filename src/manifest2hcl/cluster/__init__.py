"""Talk to a cluster through the user's kubectl, for `lint --context` and `adopt`."""
