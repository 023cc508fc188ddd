namespace IndexSim.Lab.Hosting;

/// <summary>Cancels a page's work when newer work starts, or when the page is left.</summary>
internal sealed class Latest : IDisposable
{
    private CancellationTokenSource _current = new();

    public CancellationToken Start()
    {
        Dispose();
        _current = new CancellationTokenSource();
        return _current.Token;
    }

    // A source with no timer holds nothing that has to be freed, and stale work may still be reading its token.
    public void Dispose() => _current.Cancel();
}
