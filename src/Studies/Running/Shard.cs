using System.Globalization;

namespace IndexSim.Studies;

/// <summary>One of <paramref name="Count"/> parts of a study's cases. <paramref name="Index"/> counts from 1.</summary>
public sealed record Shard(int Index, int Count)
{
    /// <summary>Reads <c>I/N</c>, or returns null.</summary>
    public static Shard? Parse(string text)
    {
        if (
            text.Split('/') is not [var first, var second]
            || !int.TryParse(first, CultureInfo.InvariantCulture, out int index)
            || !int.TryParse(second, CultureInfo.InvariantCulture, out int count)
        )
        {
            return null;
        }

        bool isInRange = index >= 1 && index <= count && count <= Limits.Cases;
        return isInRange ? new Shard(index, count) : null;
    }

    public override string ToString() => $"{Index}/{Count}";
}
