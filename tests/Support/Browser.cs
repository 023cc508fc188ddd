using System.Collections.Concurrent;
using Microsoft.Playwright;

namespace IndexSim.Tests;

/// <summary>One test's pages in headless Chromium. It notes all that goes wrong on them.</summary>
internal sealed class Browser(IBrowser chromium) : IAsyncDisposable
{
    // In milliseconds. Other tests keep the cores busy.
    private const float Patience = 120_000;

    private readonly List<IPage> _pages = [];

    /// <summary>Errors, console messages, and requests for anything but the page itself.</summary>
    public ConcurrentQueue<string> Problems { get; } = [];

    /// <inheritdoc cref="Chromium.Get"/>
    public static async Task<Browser> Start()
    {
        Chromium? shared = await TestContext.Current.GetFixture<Chromium>();
        return new Browser(await shared!.Get());
    }

    public async Task<IPage> Open(string path)
    {
        string address = new Uri(path).AbsoluteUri;
        IPage page = await chromium.NewPageAsync(new() { Offline = true });
        _pages.Add(page);
        page.PageError += (_, error) => Problems.Enqueue($"error: {error}");
        page.Console += (_, message) => Problems.Enqueue($"console: {message.Text}");
        page.Request += (_, request) =>
        {
            if (request.Url != address)
            {
                Problems.Enqueue($"request: {request.Url}");
            }
        };
        await page.GotoAsync(address);
        return page;
    }

    /// <summary>
    /// Opens a page of a server that a test has started. A request for any other server is a problem.
    /// </summary>
    public async Task<IPage> Visit(Uri address)
    {
        IPage page = await chromium.NewPageAsync();
        _pages.Add(page);
        page.SetDefaultTimeout(Patience);
        Assertions.SetDefaultExpectTimeout(Patience);
        page.PageError += (_, error) => Problems.Enqueue($"error: {error}");
        page.Console += (_, message) =>
        {
            if (message.Type == "error")
            {
                Problems.Enqueue($"console: {message.Text}");
            }
        };
        page.Request += (_, request) =>
        {
            if (new Uri(request.Url).Authority != address.Authority)
            {
                Problems.Enqueue($"request: {request.Url}");
            }
        };
        await page.GotoAsync(address.AbsoluteUri);
        return page;
    }

    public async ValueTask DisposeAsync() => await Task.WhenAll(_pages.Select(page => page.CloseAsync()));
}
