using System.Net;
using IndexSim.Lab.Bench;
using IndexSim.Lab.Components;
using IndexSim.Studies;
using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.DataProtection;
using Microsoft.AspNetCore.Hosting;
using Microsoft.AspNetCore.Http;
using Microsoft.Extensions.DependencyInjection;
using Microsoft.Extensions.Hosting;

namespace IndexSim.Lab.Hosting;

/// <summary>What a command printed: its answer, and its notes.</summary>
public sealed record Printed(string Answer, string Notes);

/// <summary>
/// Runs a command that the laboratory has put together, given the words that follow the program's name.
/// </summary>
public delegate Printed CommandRunner(IReadOnlyList<string> arguments, CancellationToken cancellation);

/// <summary>Serves the laboratory to this machine alone.</summary>
public static class LabServer
{
    // The longest text of a scenario, escaped twice over.
    private const int LargestMessage = 12 * Draft.LongestText;

    /// <summary>Serves until it is cancelled.</summary>
    /// <param name="port">The port, or 0 for a free one.</param>
    /// <param name="commands">Runs the lessons' commands, and imports dropped files.</param>
    /// <param name="started">Is told the page's address once it can be opened.</param>
    /// <param name="cancellation">Stops the server.</param>
    /// <exception cref="IOException">The port is in use.</exception>
    public static async Task Run(int port, CommandRunner commands, Action<Uri> started, CancellationToken cancellation)
    {
        // An empty builder reads no settings from the environment or the folder, so nothing there can open it up.
        WebApplicationBuilder builder = WebApplication.CreateEmptyBuilder(
            new WebApplicationOptions { ContentRootPath = AppContext.BaseDirectory }
        );
        builder
            .WebHost.UseKestrelCore()
            .ConfigureKestrel(server =>
            {
                server.Listen(IPAddress.Loopback, port);

                // An address holds a whole scenario.
                server.Limits.MaxRequestLineSize = 2 * Draft.LongestLink;
            });
        builder
            .Services.AddRouting()
            .AddRazorComponents()
            .AddInteractiveServerComponents()
            .AddHubOptions(hub => hub.MaximumReceiveMessageSize = LargestMessage);
        builder
            .Services.AddDataProtection()
            .UseEphemeralDataProtectionProvider()
            .AddKeyManagementOptions(keys => keys.XmlRepository = new KeysInMemory());
        builder.Services.AddSingleton(commands).AddSingleton<RunQueue>().AddSingleton<LessonRuns>();

        // Only the built-in types, so that no scenario from the page can reach a plug-in.
        builder.Services.AddSingleton(_ => new Registry());

        await using WebApplication app = builder.Build();
        app.Use(OwnPageOnly.Check);
        app.UseRouting();
        app.UseAntiforgery();
        app.MapGet("/lab.css", () => Embedded("lab.css", "text/css"));
        app.MapGet("/lab.js", () => Embedded("lab.js", "text/javascript"));
        app.MapGet("/blazor.web.js", () => Embedded("blazor.web.js", "text/javascript"));
        app.MapRazorComponents<Root>().AddInteractiveServerRenderMode();

        await app.StartAsync(cancellation);
        started(new Uri(app.Urls.Single()));
        await app.WaitForShutdownAsync(cancellation);
    }

    private static IResult Embedded(string name, string type) =>
        Results.Stream(typeof(LabServer).Assembly.GetManifestResourceStream(name)!, type);
}
