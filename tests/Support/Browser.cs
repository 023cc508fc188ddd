using System.Collections.Concurrent;
using Microsoft.Playwright;

namespace IndexSim.Tests;

/// <summary>Headless Chromium, which notes all that goes wrong on the pages that it opens.</summary>
internal sealed class Browser(IPlaywright driver, IBrowser chromium) : IAsyncDisposable
{
    // In milliseconds. Other tests keep the cores busy.
    private const float Patience = 120_000;

    private const string Required = "INDEXSIM_REQUIRE_BROWSER";
    private static readonly string[] Programs = ["chromium", "chromium-browser", "google-chrome", "chrome.exe"];

    /// <summary>Errors, console messages, and requests for anything but the page itself.</summary>
    public ConcurrentQueue<string> Problems { get; } = [];

    /// <summary>Skips the test if there is no browser, unless the environment requires one.</summary>
    public static async Task<Browser> Start()
    {
        string? program = (Environment.GetEnvironmentVariable("PATH") ?? "")
            .Split(Path.PathSeparator)
            .SelectMany(folder => Programs.Select(name => Path.Combine(folder, name)))
            .FirstOrDefault(File.Exists);
        Assert.SkipWhen(
            program is null && string.IsNullOrEmpty(Environment.GetEnvironmentVariable(Required)),
            "Chromium is not on PATH."
        );
        Assert.True(program is not null, $"{Required} is set, and Chromium is not on PATH.");

        IPlaywright driver = await Playwright.CreateAsync();
        string[] quiet =
        [
            "--disable-gpu",
            "--disable-quic",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
        ];
        return new Browser(driver, await driver.Chromium.LaunchAsync(new() { ExecutablePath = program, Args = quiet }));
    }

    public async Task<IPage> Open(string path)
    {
        string address = new Uri(path).AbsoluteUri;
        IPage page = await chromium.NewPageAsync(new() { Offline = true });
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

    public async ValueTask DisposeAsync()
    {
        await chromium.DisposeAsync();
        driver.Dispose();
    }
}
