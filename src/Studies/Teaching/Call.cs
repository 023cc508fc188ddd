using System.Globalization;
using IndexSim.Core;

namespace IndexSim.Studies.Teaching;

public enum CallKind
{
    Put,
    Get,
    Delete,
    Scan,
}

/// <summary>One call that a student types, such as "put 7".</summary>
public sealed record Call(CallKind Kind, int Key)
{
    /// <summary>Keys are the whole numbers below this, so that every one fits in a picture.</summary>
    public const int Keys = 40;

    /// <summary>The calls in one story. They are all made again for each step, and have to fit in a link.</summary>
    public const int MostInStory = 200;

    /// <summary>Reads calls that are separated by commas.</summary>
    /// <exception cref="FormatException">One of them is no call, or there are too many.</exception>
    public static IReadOnlyList<Call> ParseAll(string text)
    {
        string[] calls = text.Split([',', ';'], StringSplitOptions.RemoveEmptyEntries | StringSplitOptions.TrimEntries);
        return calls.Length <= MostInStory
            ? [.. calls.Select(Parse)]
            : throw new FormatException($"A story has {MostInStory} calls at most. Start again to make more.");
    }

    /// <summary>
    /// Mostly puts of random keys, with some gets and deletes. The same place always gives the same calls.
    /// </summary>
    public static IReadOnlyList<Call> Stream(int place, int count)
    {
        CallKind[] mix = [.. Enumerable.Repeat(CallKind.Put, 8), CallKind.Get, CallKind.Delete];
        var random = new RandomStream(place, "calls");
        return
        [
            .. Enumerable
                .Range(0, count)
                .Select(_ => new Call(mix[random.NextBelow(mix.Length)], (int)random.NextBelow(Keys))),
        ];
    }

    public override string ToString() => $"{Names.Dashed(Kind)} {Key}";

    private static Call Parse(string text)
    {
        string[] words = text.Split(' ', StringSplitOptions.RemoveEmptyEntries);
        CallKind[] kinds = [.. Enum.GetValues<CallKind>().Where(kind => Spelling.Same(kind.ToString(), words[0]))];
        return
            (kinds, words) is ([var kind], [_, var number])
            && int.TryParse(number, CultureInfo.InvariantCulture, out int key)
            && key is >= 0 and < Keys
            ? new Call(kind, key)
            : throw new FormatException(
                $"\"{Spelling.Shorten(text)}\" is not a call. Write put, get, delete or scan, "
                    + $"and a key from 0 to {Keys - 1}."
            );
    }
}
