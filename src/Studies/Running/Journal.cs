using System.Collections.Concurrent;
using System.Security.Cryptography;
using System.Text;
using System.Text.Json;
using IndexSim.Core;

namespace IndexSim.Studies;

/// <summary>
/// Keeps each finished case in a folder until its run is over, so that an interrupted run can resume. A file is named
/// after all that determines its case, the build included, so a changed scenario reuses the cases that it still has and
/// no others.
/// </summary>
public sealed class Journal(string folder)
{
    private readonly ConcurrentBag<string> _files = [];
    private int _resumed;

    /// <summary>How many answers were found, and not worked out again.</summary>
    public int Resumed => _resumed;

    /// <summary>Why results could not be kept, if they could not. The run goes on without them.</summary>
    public string? Failure { get; private set; }

    /// <summary>Differs between two builds of the simulator.</summary>
    internal static string Build { get; } =
        Digest(
            string.Concat(
                new[]
                {
                    typeof(Clock),
                    typeof(Host.Simulation),
                    typeof(Models.RawSettings),
                    typeof(Devices.DiskSettings),
                    typeof(Workloads.MixSettings),
                    typeof(Journal),
                }.Select(type => type.Module.ModuleVersionId)
            )
        );

    /// <summary>Removes what this run kept, once its results are safe elsewhere.</summary>
    public void Discard() => Try(() => _files.ToList().ForEach(File.Delete));

    internal static T Once<T>(Journal? journal, string key, Func<T> work)
        where T : class => journal is null ? work() : journal.Once(key, work);

    private static string Digest(string text) =>
        Convert.ToHexStringLower(SHA256.HashData(Encoding.UTF8.GetBytes(text)))[..32];

    private T Once<T>(string key, Func<T> work)
        where T : class
    {
        string path = Path.Combine(folder, Digest(Build + key) + ".json");
        if (Read<T>(path) is { } kept)
        {
            Interlocked.Increment(ref _resumed);
            _files.Add(path);
            return kept;
        }

        T answer = work();
        Try(() =>
        {
            Directory.CreateDirectory(folder);
            File.WriteAllText(path, JsonSerializer.Serialize(answer));
            _files.Add(path);
        });
        return answer;
    }

    private T? Read<T>(string path)
        where T : class
    {
        T? answer = null;
        if (File.Exists(path))
        {
            Try(() => answer = JsonSerializer.Deserialize<T>(File.ReadAllText(path)));
        }

        return answer;
    }

    private void Try(Action use)
    {
        try
        {
            use();
        }
        catch (JsonException)
        {
            // A file that a power cut left half written does not parse, and its case is run again.
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            Failure ??= error.Message;
        }
    }
}
