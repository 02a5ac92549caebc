// Draws the page of a run that ended before it had anything to report.

drawReport({subject: '', headline: 'The run did not finish', verdict: 'failed'});
