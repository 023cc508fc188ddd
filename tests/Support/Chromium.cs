using IndexSim.Tests;
using Microsoft.Playwright;

[assembly: AssemblyFixture(typeof(Chromium))]

namespace IndexSim.Tests;

/// <summary>The browser that all tests share, since starting one takes seconds. Each page has its own state.</summary>
public sealed class Chromium : IAsyncDisposable
{
    private const string Required = "INDEXSIM_REQUIRE_BROWSER";
    private static readonly string[] Programs = ["chromium", "chromium-browser", "google-chrome", "chrome.exe"];

    private static readonly string[] Quiet =
    [
        "--disable-gpu",
        "--disable-quic",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
    ];

    private readonly Lazy<Task<(IPlaywright Driver, IBrowser Browser)>> _running = new(Launch);

    private static string? Program =>
        (Environment.GetEnvironmentVariable("PATH") ?? "")
            .Split(Path.PathSeparator)
            .SelectMany(folder => Programs.Select(name => Path.Combine(folder, name)))
            .FirstOrDefault(File.Exists);

    /// <summary>Skips the test if there is no browser, unless the environment requires one.</summary>
    public async Task<IBrowser> Get()
    {
        Assert.SkipWhen(
            Program is null && string.IsNullOrEmpty(Environment.GetEnvironmentVariable(Required)),
            "Chromium is not on PATH."
        );
        Assert.True(Program is not null, $"{Required} is set, and Chromium is not on PATH.");
        return (await _running.Value).Browser;
    }

    public async ValueTask DisposeAsync()
    {
        if (_running.IsValueCreated)
        {
            (IPlaywright driver, IBrowser browser) = await _running.Value;
            await browser.DisposeAsync();
            driver.Dispose();
        }
    }

    private static async Task<(IPlaywright, IBrowser)> Launch()
    {
        IPlaywright driver = await Playwright.CreateAsync();
        return (driver, await driver.Chromium.LaunchAsync(new() { ExecutablePath = Program, Args = Quiet }));
    }
}
